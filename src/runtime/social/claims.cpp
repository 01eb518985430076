#include "runtime/social/claims.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "program/node_cells.hpp"

namespace formic::runtime {

void Claims::connect(std::span<AgentTable* const> tables) {
    resources_.clear();
    sites_.clear();
    for (const AgentTable* const table : tables) {
        const ProgramData& program = table->program();
        for (Slot slot = 0; const Variable& variable : program.variables) {
            if (variable.holders) resources_.push_back({&table->storage(), slot, *variable.holders});
            ++slot;
        }
        for (std::size_t state = 0; state < program.memory.states.size(); ++state) {
            for (const NodeMemory& node : program.memory.states[state].tree)
                add_site(*table, static_cast<StateIndex>(state), program.tree_nodes[node.source], tables);
        }
    }
}

void Claims::add_site(const AgentTable& table, StateIndex state, const TreeNode& node,
                      std::span<AgentTable* const> tables) {
    if (!node.claim) return;
    const ColumnSlots& slots = table.storage().slots();
    Site site{&table, state, &node, slots.cells + node.cell.value_or(0), slots.clocks + node.claim->since,
              {}};
    const Remote& wanted = table.program().remotes[node.claim->capacity];
    for (const AgentTable* const owner : tables) {
        std::optional<Resource>& resource = site.by_population.emplace_back();
        if (!owner->program().is_a(wanted.behavior)) continue;
        // The world has refused any population of the kind that lacks it.
        const std::uint32_t capacity = *owner->variables().find(wanted.variable);
        resource = {&owner->storage(), capacity, owner->program().variables[capacity].holders.value_or(0)};
    }
    sites_.push_back(std::move(site));
}

void Claims::gather(std::uint32_t site, const Block& block, const TickContext& context) {
    const auto& [table, state, node, cells, since, by_population] = sites_[site];
    const Storage& storage = table->storage();
    const ProgramData& program = table->program();
    Word* const phases = storage.values<Word>(cells + claim_cell::phase);
    const std::uint32_t end = block.first_row + block.rows_of(storage);
    for (std::uint32_t row = block.first_row; row < end; ++row) {
        if (phases[row] == 0 || !program.contains(state, table->innermost(program.states[state].region, row)))
            continue;
        const auto is_set = [&](const CellValue& step) {
            return storage.values<Word>(storage.slots().cells + step.cell)[row] == step.value;
        };
        if (!std::ranges::all_of(node->path, is_set)) continue;
        const Holds holds = table->holds(row);
        if ((holds & hold::stopped) != 0) claim_phase::take_back(phases[row]);
        const bool waits = phases[row] == claim_phase::waiting;
        if (phases[row] == claim_phase::revoked || (waits && (holds & (hold::stopped | hold::paused)) != 0))
            continue;

        const Agent owner{storage.values<Word>(cells + claim_cell::owner)[row],
                          storage.values<Word>(cells + claim_cell::owner + 1)[row]};
        if (!context.is_alive(owner)) continue;
        const std::optional<Resource>& resource = by_population[population_of(owner)];
        if (!resource) continue;
        std::int32_t& holders = resource->storage->values<std::int32_t>(resource->holders)[owner.row];
        holders += waits ? 0 : 1;
        bids_.push_back({std::bit_cast<float>(storage.values<Word>(cells + claim_cell::priority)[row]),
                         storage.values<Flicks>(since)[row], rank_of(storage.agent_at(row)), site,
                         resource->storage->values<std::int32_t>(resource->capacity)[owner.row], &holders,
                         &phases[row]});
    }
}

void Claims::settle_all(const TickContext& context) {
    for (const Resource& resource : resources_)
        std::fill_n(resource.storage->values<std::int32_t>(resource.holders), resource.storage->rows(), 0);
    bids_.clear();
    for (std::uint32_t site = 0; site < sites_.size(); ++site) {
        for (const auto& block : sites_[site].table->blocks()) {
            if (block->occupants[sites_[site].state] > 0) gather(site, *block, context);
        }
    }

    const auto may_be_granted = [](const Bid& bid) {
        return *bid.phase == claim_phase::waiting && *bid.holders < bid.capacity;
    };
    const auto is_too_many = [](const Bid& bid) {
        return *bid.phase != claim_phase::waiting && *bid.holders > std::max(bid.capacity, 0);
    };
    const std::span open(bids_.begin(), std::remove_if(bids_.begin(), bids_.end(), [&](const Bid& bid) {
                             return !may_be_granted(bid) && !is_too_many(bid);
                         }));
    std::sort(open.begin(), open.end(), [](const Bid& a, const Bid& b) {
        return std::tie(b.priority, a.since, a.rank, a.site) < std::tie(a.priority, b.since, b.rank, b.site);
    });
    bool has_revoked = false;
    for (std::size_t place = open.size(); place-- > 0;) {
        const Bid* const bid = &open[place];
        if (!is_too_many(*bid)) continue;
        claim_phase::take_back(*bid->phase);
        --*bid->holders;
        has_revoked = true;
    }
    // The claims below those have lost their resources too.
    if (has_revoked) return settle_all(context);
    for (const Bid& bid : open) {
        if (!may_be_granted(bid)) continue;
        *bid.phase = claim_phase::granted;
        ++*bid.holders;
    }
}

}  // namespace formic::runtime
