#include "save/finished_nodes.hpp"

namespace formic::runtime {
namespace {

/// That of each child of a node that has ended, if it follows from the node's own.
std::optional<bool> result_below(const NodeMemory& node, std::optional<bool> succeeded) {
    using enum TreeKind;
    if (!succeeded) return std::nullopt;
    if (node.kind == Invert) return !*succeeded;
    const bool all_succeed = node.kind == Sequence || node.kind == ReactiveSequence ||
                             node.kind == RoundRobin || node.kind == Timeout || node.kind == Cooldown ||
                             node.kind == Claim;
    const bool all_fail = node.kind == Selector || node.kind == ReactiveSelector;
    return (*succeeded ? all_succeed : all_fail) ? succeeded : std::nullopt;
}

}  // namespace

void FinishedNodes::add(std::uint32_t place, std::optional<bool> succeeded, std::uint32_t passed) {
    constexpr std::uint32_t none = TreeMatching::none;
    const std::uint32_t now = matches_[place].now;
    const NodeMemory& node = earlier_[place];
    const bool is_ahead =
        now != none && (passed == none || now < passed || now >= passed + present_[passed].size);
    const bool acts = node.kind == TreeKind::Do || node.kind == TreeKind::Task ||
                      node.kind == TreeKind::Machine || node.kind == TreeKind::WaitFor;
    if (is_ahead && !matches_[place].has_gained && (succeeded || acts)) {
        results.emplace(now, succeeded.value_or(true));
        if (!succeeded) doubtful.push_back(place);
        passed = now;
    }
    const std::vector<std::uint32_t> children = children_of(earlier_, place);
    // A sequence that has failed has run at least its leading steps that cannot fail.
    bool has_run = succeeded.has_value();
    for (const std::uint32_t child : children) {
        const bool cannot_fail = earlier_[child].kind == TreeKind::Do ||
                                 earlier_[child].kind == TreeKind::Wait ||
                                 earlier_[child].kind == TreeKind::WaitFor;
        add(child,
            has_run && cannot_fail && node.kind == TreeKind::Sequence ? true : result_below(node, succeeded),
            passed);
        has_run = has_run && cannot_fail;
    }
}

}  // namespace formic::runtime
