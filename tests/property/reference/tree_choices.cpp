// The nodes `random` and `best`.
#include <algorithm>
#include <limits>

#include "property/reference/options.hpp"
#include "property/reference/tree_walker.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

std::vector<float> TreeWalker::weights(const Node& node) {
    std::vector<float> values;
    for (const NodeIndex child : node.children) {
        const std::optional<expr::Expression>& weight = chart_.nodes[child].weight;
        values.push_back(weight ? number(code(node).value_of(*weight)) : 1);
    }
    return values;
}

std::vector<float> TreeWalker::scores(const Node& node) {
    std::vector<float> values = weights(node);
    if (!node.value) return values;
    const float inertia = number(code(node).value_of(*node.value));
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (running_.contains(node.children[i])) values[i] += inertia;
    }
    return values;
}

bool TreeWalker::halt_rivals(const Node& node, NodeIndex child) {
    const auto rival = std::ranges::find_if(
        node.children, [&](NodeIndex other) { return other != child && running_.contains(other); });
    if (rival != node.children.end()) halt(*rival);
    return rival != node.children.end();
}

Outcome TreeWalker::random(const Node& node, Progress& progress, bool starts) {
    if (starts) {
        std::vector<float> values = weights(node);
        for (const std::size_t spent : progress.spent) values[spent] = 0;
        const std::optional<std::size_t> drawn = by_weight(values, code(node).draw());
        saw(drawn ? Sight("a random child") : Sight("no child to choose"));
        if (!progress.spent.empty()) saw(drawn ? Sight("a next random child") : Sight("no choice left"));
        if (!drawn) return Outcome::Failure;
        progress.child = *drawn;
    }
    const Outcome outcome = drive(node.children[progress.child]);
    if (outcome != Outcome::Failure || !node.written->fall_through) return outcome;
    progress.spent.insert(progress.child);
    return random(node, progress, true);
}

Outcome TreeWalker::best(const Node& node, Progress& progress) {
    if (node.written->fall_through) return best_falling_through(node, progress);
    const std::optional<std::size_t> winner = highest(scores(node));
    if (!winner) return Outcome::Failure;
    if (halt_rivals(node, node.children[*winner])) saw("a better child");
    return drive(node.children[*winner]);
}

Outcome TreeWalker::best_falling_through(const Node& node, Progress& progress) {
    const auto is_running = [&](NodeIndex child) { return running_.contains(child); };
    for (std::set<std::size_t> failed = progress.spent;;) {
        std::vector<float> values = scores(node);
        if (const auto first = highest(values); first && failed == progress.spent && failed.contains(*first))
            saw("a spent child that is not tried again");
        for (const std::size_t child : failed) values[child] = std::numeric_limits<float>::quiet_NaN();
        const std::optional<std::size_t> winner = highest(values);
        if (!failed.empty()) saw(winner ? Sight("a next best child") : Sight("no choice left"));
        if (!winner) return Outcome::Failure;

        const NodeIndex child = node.children[*winner];
        progress.has_acted = is_running(child);
        if (const Outcome outcome = drive(child); outcome != Outcome::Failure) {
            halt_rivals(node, child);
            return outcome;
        }
        if (std::ranges::any_of(node.children, is_running))
            saw("a better child that fails and leaves the running one alone");
        failed.insert(*winner);
        if (progress.has_acted) progress.spent.insert(*winner);
    }
}

}  // namespace formic::reference
