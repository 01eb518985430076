#include <fmt/format.h>

#include "invented/generator/machine.hpp"
#include "invented/names.hpp"

namespace formic::bench::generator {
namespace {

std::string yaml_comparison(const Comparison& comparison) {
    return fmt::format("{} {} {}", comparison.name, comparison.sign, comparison.limit);
}

std::string yaml_condition(const Transition& transition) {
    if (!transition.second) return yaml_comparison(transition.first);
    return yaml_comparison(transition.first) + " and " + yaml_comparison(*transition.second);
}

std::string yaml_update(const Update& update) {
    const auto& [kind, variable, operand] = update;
    switch (kind) {
    case Update::Kind::Grow: return fmt::format("{} += {} * dt", variable, operand);
    case Update::Kind::Drain: return fmt::format("{} -= {} * dt", variable, operand);
    case Update::Kind::Refill: return fmt::format("{0} = min({0} + {1} * dt, 100)", variable, operand);
    case Update::Kind::Follow: return fmt::format("{0} += ({1} - {0}) * dt", variable, operand);
    }
    return {};
}

std::string yaml_parent(const Parent& parent, std::size_t index) {
    return fmt::format(
        "  parent{}:\n"
        "    enter: {} = {}\n"
        "    transitions:\n"
        "      - {{when: {}, to: parent{}}}\n"
        "    states:\n",
        index, parent.enter.variable, parent.enter.value, yaml_condition(parent.transition),
        parent.transition.target);
}

std::string yaml_leaf(const Leaf& leaf, std::size_t index) {
    std::string text = fmt::format("      leaf{}:\n", index);
    text += fmt::format("        enter: {} = {}\n", leaf.enter.variable, leaf.enter.value);
    text += "        update: |\n";
    for (const Update& update : leaf.updates) text += fmt::format("          {}\n", yaml_update(update));
    text += "        transitions:\n";
    for (const Transition& transition : leaf.transitions)
        text += fmt::format("          - {{when: {}, to: leaf{}}}\n", yaml_condition(transition),
                            transition.target);
    return text + fmt::format("          - {{after: {}s, to: leaf{}}}\n", leaf.timeout, leaf.timeout_target);
}

}  // namespace

std::string as_yaml(const Machine& machine) {
    std::string text =
        fmt::format("behavior: invented\ninputs: {{{}: 0}}\nvars: {{{}: 0}}\nstates:\n",
                    fmt::join(invented::input_names, ": 0, "), fmt::join(invented::variable_names, ": 0, "));
    for (std::size_t leaf = 0; leaf < machine.leaves.size(); ++leaf) {
        if (leaf % leaves_a_parent == 0)
            text += yaml_parent(machine.parents[parent_of(leaf)], parent_of(leaf));
        text += yaml_leaf(machine.leaves[leaf], leaf);
    }
    return text;
}

}  // namespace formic::bench::generator
