#include <fmt/core.h>

#include "invented/generator/machine.hpp"

namespace formic::bench::generator {
namespace {

std::string cpp_comparison(const Comparison& comparison) {
    return fmt::format("{} {} {}F", comparison.name, comparison.sign, comparison.limit);
}

std::string cpp_condition(const Transition& transition) {
    if (!transition.second) return cpp_comparison(transition.first);
    return cpp_comparison(transition.first) + " && " + cpp_comparison(*transition.second);
}

std::string cpp_assignment(const Assignment& assignment) {
    return fmt::format("{} = {}F; ", assignment.variable, assignment.value);
}

std::string cpp_update(const Update& update) {
    const auto& [kind, variable, operand] = update;
    switch (kind) {
    case Update::Kind::Grow: return fmt::format("{} += {}F * dt; ", variable, operand);
    case Update::Kind::Drain: return fmt::format("{} -= {} * dt; ", variable, operand);
    case Update::Kind::Refill:
        return fmt::format("{0} = std::min({0} + {1}F * dt, 100.0F); ", variable, operand);
    case Update::Kind::Follow: return fmt::format("{0} += ({1} - {0}) * dt; ", variable, operand);
    }
    return {};
}

std::string cpp_enter(const Machine& machine, std::size_t leaf, bool with_parent) {
    const std::string parent = with_parent ? cpp_assignment(machine.parents[parent_of(leaf)].enter) : "";
    return fmt::format("{}{}leaf = {}; time_in_state = 0; ", parent,
                       cpp_assignment(machine.leaves[leaf].enter), leaf);
}

/// A transition jumps straight to its target's update, so that a tick has only one `switch`.
std::string cpp_transition(const Machine& machine, const std::string& condition, std::size_t from,
                           std::size_t to) {
    return fmt::format("            if ({}) {{ {}goto update{}; }}\n", condition,
                       cpp_enter(machine, to, parent_of(from) != parent_of(to)), to);
}

std::string cpp_case(const Machine& machine, std::size_t index) {
    const Leaf& leaf = machine.leaves[index];
    const Transition& outer = machine.parents[parent_of(index)].transition;
    std::string text = fmt::format("        case {}:\n", index);
    text += cpp_transition(machine, cpp_condition(outer), index, outer.target * leaves_a_parent);
    for (const Transition& transition : leaf.transitions)
        text += cpp_transition(machine, cpp_condition(transition), index, transition.target);
    text += cpp_transition(machine, fmt::format("time_in_state >= {}F", leaf.timeout), index,
                           leaf.timeout_target);
    text += fmt::format("        [[maybe_unused]] update{}:\n            ", index);
    for (const Update& update : leaf.updates) text += cpp_update(update);
    return text + "return;\n";
}

}  // namespace

std::string as_cpp(const Machine& machine, const std::string& name) {
    std::string text = fmt::format(
        "struct {} : SwitchAgent {{\n"
        "    void start() {{ {}}}\n\n"
        "    [[gnu::always_inline]] void tick([[maybe_unused]] float in0, [[maybe_unused]] float in1,\n"
        "                                     [[maybe_unused]] float in2) {{\n"
        "        time_in_state += dt;\n"
        "        switch (leaf) {{\n",
        name, cpp_enter(machine, 0, true));
    for (std::size_t leaf = 0; leaf < machine.leaves.size(); ++leaf) text += cpp_case(machine, leaf);
    return text + "        }\n    }\n};\n\n";
}

}  // namespace formic::bench::generator
