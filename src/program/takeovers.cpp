#include "program/takeovers.hpp"

#include <cstddef>

namespace formic::runtime {
namespace {

/// After which results of a node the reactive one may yet go on, with no task or machine started.
struct WaysOn {
    bool success;
    bool failure;
    bool running;
};

/// Follows the branches of one reactive node. A branch matters only while it is not running.
struct BranchSearch {
    /// Whether the reactive node may go on once this one starts. Notes each `do` after which it cannot.
    [[nodiscard]] bool may_go_on(TreeIndex index, WaysOn ways) const {
        using enum TreeKind;
        const TreeNode& node = nodes[index];
        const auto [success, failure, running] = ways;
        const bool any = success || failure || running;
        switch (node.kind) {
        case Task:
        case Machine: return false;
        case Check: return success || failure;
        case Wait: return success || running;
        case WaitFor: return running;
        case Claim: return failure || running;
        case Do:
            if (!success) takeovers[index].push_back(&reactive);
            return success;
        case Sequence:
        case ReactiveSequence: return through_all(node, ways, &WaysOn::success);
        case Selector:
        case ReactiveSelector: return through_all(node, ways, &WaysOn::failure);
        case Parallel: {
            bool onward = any;
            for (std::size_t i = node.children.size(); i-- > 0;)
                onward = may_go_on(node.children[i], {onward, onward, onward});
            return onward;
        }
        case Invert: return through_any(node, {failure, success, running});
        case Succeed: return node.children.empty() ? success : through_any(node, {success, success, running});
        case Fail: return node.children.empty() ? failure : through_any(node, {failure, failure, running});
        case Timeout: return through_any(node, ways);
        case Cooldown:
        case Random:
        case Best:
            return through_any(node, {success, node.falls_through ? any : failure, running}) || failure;
        case Repeat: {
            const bool used_up = node.value && success;
            return through_any(node, {running || used_up, failure, running}) || used_up;
        }
        case Retry: {
            const bool used_up = node.value && failure;
            return through_any(node, {success, running || used_up, running}) || used_up;
        }
        default: return through_any(node, {any, any, any}) || any;
        }
    }

    /// `leads_on` is the result with which one child leads to the next.
    [[nodiscard]] bool through_all(const TreeNode& node, WaysOn ways, bool WaysOn::*leads_on) const {
        for (std::size_t i = node.children.size(); i-- > 0;)
            ways.*leads_on = may_go_on(node.children[i], ways);
        return ways.*leads_on;
    }

    [[nodiscard]] bool through_any(const TreeNode& node, WaysOn ways) const {
        bool found = false;
        for (const TreeIndex child : node.children) found = may_go_on(child, ways) || found;
        return found;
    }

    const std::vector<TreeNode>& nodes;
    const TreeNode& reactive;
    std::vector<std::vector<const TreeNode*>>& takeovers;
};

}  // namespace

std::vector<std::vector<const TreeNode*>> find_takeovers(const ProgramData& program) {
    std::vector<std::vector<const TreeNode*>> takeovers(program.tree_nodes.size());
    for (const TreeNode& node : program.tree_nodes) {
        const bool sequence = node.kind == TreeKind::ReactiveSequence;
        const bool tries_others = node.kind == TreeKind::Best && node.falls_through;
        if (!sequence && node.kind != TreeKind::ReactiveSelector && !tries_others) continue;
        const BranchSearch search{program.tree_nodes, node, takeovers};
        static_cast<void>(search.through_any(node, {sequence, !sequence, false}));
    }
    return takeovers;
}

}  // namespace formic::runtime
