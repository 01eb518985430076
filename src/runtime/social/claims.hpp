#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/agents/agent_table.hpp"

namespace formic::runtime {

/// Grants resources to the `claim` nodes that wait for them. It keeps no record of its own: whoever has a
/// node that holds a resource holds it, so a node that is gone, in whatever way, cannot leak one.
class Claims {
public:
    explicit Claims(Allocator& allocator) : bids_(allocator) {}

    /// Call it whenever the world has other populations.
    void connect(std::span<AgentTable* const> tables);
    /// Counts the holders of each resource, takes it from those that must not have it, and hands out what is
    /// free. A second call changes nothing.
    void settle(const TickContext& context) {
        if (!resources_.empty()) settle_all(context);
    }

private:
    struct Resource {
        const Storage* storage;
        Slot capacity;
        Slot holders;
    };
    struct Site {
        const AgentTable* table;
        StateIndex state;
        const TreeNode* node;
        Slot cells;
        Slot since;
        std::vector<std::optional<Resource>> by_population;
    };
    /// A node that waits for a resource, or holds one.
    struct Bid {
        float priority;
        Flicks since;
        std::uint64_t rank;
        std::uint32_t site;
        std::int32_t capacity;
        std::int32_t* holders;
        Word* phase;
    };

    void add_site(const AgentTable& table, StateIndex state, const TreeNode& node,
                  std::span<AgentTable* const> tables);
    void settle_all(const TickContext& context);
    void gather(std::uint32_t site, const Block& block, const TickContext& context);

    std::vector<Resource> resources_;
    std::vector<Site> sites_;
    Buffer<Bid> bids_;
};

}  // namespace formic::runtime
