#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "save/tree_matching.hpp"

namespace formic::runtime {

/// Works out which nodes of the present tree an agent must pass over, since it had finished them.
class FinishedNodes {
public:
    FinishedNodes(std::span<const NodeMemory> earlier, std::span<const NodeMemory> present,
                  const TreeMatching& matching)
        : earlier_(earlier), present_(present), matches_(matching.nodes) {}

    /// For an earlier node. `succeeded` is empty if it may not have run. `passed` is a present node that will
    /// not be driven anyway, with all below it.
    void add(std::uint32_t place, std::optional<bool> succeeded, std::uint32_t passed = TreeMatching::none);

    std::map<std::uint32_t, bool> results;  ///< Whether each succeeded, by its present place.
    std::vector<std::uint32_t> doubtful;    ///< The earlier places of those that may not have run.

private:
    std::span<const NodeMemory> earlier_;
    std::span<const NodeMemory> present_;
    std::span<const TreeMatching::Node> matches_;
};

}  // namespace formic::runtime
