#include "inspector/claims.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

#include "program/node_cells.hpp"

namespace formic::inspector {
namespace {

constexpr std::size_t most_claimants = 100;

struct Claimant {
    Agent agent;
    float priority;
    Flicks since;
};

struct Claimants {
    std::vector<Claimant> holding;
    std::vector<Claimant> waiting;
};

// Nothing lists the claims on a resource, so this reads them from the cells as the commit does.
void add_claimants(const runtime::AgentTable& table, StateIndex state, const runtime::TreeNode& node,
                   Agent owner, Claimants& found) {
    namespace phase = runtime::claim_phase;
    const runtime::ProgramData& program = table.program();
    const runtime::Storage& storage = table.storage();
    const runtime::Word* const phases =
        storage.values<runtime::Word>(storage.slots().cells + node.cell.value_or(0));
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        if (phases[row] == 0 || (table.holds(row) & runtime::hold::stopped) != 0) continue;
        const runtime::AgentView view(table, row);
        const auto is_set = [&](const runtime::CellValue& step) {
            return view.cell(step.cell) == step.value;
        };
        if (owner_of(node, view) != owner ||
            !program.contains(state, view.innermost(program.states[state].region)) ||
            !std::ranges::all_of(node.path, is_set))
            continue;
        const bool holds = phases[row] == phase::granted || phases[row] == phase::holding;
        (holds ? found.holding : found.waiting)
            .push_back({storage.agent_at(row), priority_of(node, view),
                        view.column<Flicks>(view.slots().clocks + node.claim->since)});
    }
}

Claimants claimants_of(Lens& lens, const runtime::ProgramData& owners, const std::string& resource,
                       Agent owner) {
    Claimants found;
    for (const runtime::AgentTable* const table : lens.simulation().agents().tables()) {
        const runtime::ProgramData& program = table->program();
        for (std::size_t state = 0; state < program.memory.states.size(); ++state) {
            for (const runtime::NodeMemory& memory : program.memory.states[state].tree) {
                const runtime::TreeNode& node = program.tree_nodes[memory.source];
                if (!node.claim) continue;
                const runtime::Remote& wanted = program.remotes[node.claim->capacity];
                if (wanted.variable == resource && owners.is_a(wanted.behavior))
                    add_claimants(*table, static_cast<StateIndex>(state), node, owner, found);
            }
        }
    }
    std::ranges::stable_sort(found.waiting, [](const Claimant& a, const Claimant& b) {
        return std::tie(b.priority, a.since) < std::tie(a.priority, b.since);
    });
    return found;
}

Json refer_to_first(const Lens& lens, std::span<const Claimant> claimants) {
    Json list = Json::array();
    for (const Claimant& claimant : claimants.first(std::min(claimants.size(), most_claimants)))
        list.push_back(lens.refer_to(claimant.agent));
    return list;
}

}  // namespace

Agent owner_of(const runtime::TreeNode& claim, const runtime::AgentView& view) {
    const std::uint32_t first = claim.cell.value_or(0) + runtime::claim_cell::owner;
    return {view.cell(first), view.cell(first + 1)};
}

float priority_of(const runtime::TreeNode& claim, const runtime::AgentView& view) {
    return std::bit_cast<float>(view.cell(claim.cell.value_or(0) + runtime::claim_cell::priority));
}

Json describe_resources(Lens& lens, const runtime::AgentTable& table, Agent owner) {
    Json list = Json::array();
    const runtime::ProgramData& program = table.program();
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        const runtime::Variable& variable = program.variables[index];
        if (!variable.holders) continue;
        const Claimants found = claimants_of(lens, program, variable.name, owner);
        list.push_back({{"name", variable.name},
                        {"capacity", lens.show(table, index, owner.row)["value"]},
                        {"held", found.holding.size()},
                        {"wanted", found.waiting.size()},
                        {"holders", refer_to_first(lens, found.holding)},
                        {"queue", refer_to_first(lens, found.waiting)}});
    }
    return list;
}

}  // namespace formic::inspector
