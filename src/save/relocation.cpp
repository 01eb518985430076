#include "save/relocation.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "program/node_cells.hpp"
#include "runtime/agents/column_cursor.hpp"

namespace formic::runtime {
namespace {

/// A row is retired before it comes to this one.
constexpr std::uint32_t unreached_generation = (1U << population_shift) - 1;

constexpr bool is_relocated(Type type) {
    return type == Type::Agent || type == Type::Moment;
}

bool has_relocated_values(const Variable& variable) {
    if (!variable.collection) return is_relocated(variable.type());
    const CollectionShape& shape = variable.collection->shape;
    return is_relocated(shape.item) || shape.key == Type::Agent;
}

/// Moves the handles that tree nodes keep.
struct NodeMover : MemoryVisitor {
    // The resource was given back when the group left, and others may have it now.
    void node(const NodeMemory& node, Word progress, const AgentView& view) const {
        const TreeNode& source = view.program().tree_nodes[node.source];
        if (progress == 0 || !source.claim) return;
        const std::uint32_t cells = source.cell.value_or(0);
        const Agent owner{view.cell(cells + claim_cell::owner), view.cell(cells + claim_cell::owner + 1)};
        if (!relocation.is_member(owner)) claim_phase::take_back(view.cell(cells + claim_cell::phase));
    }
    void field(StateIndex /*state*/, const MemoryField& field, const AgentView& view) const {
        if (field.kind != MemoryField::Kind::Handle) return;
        const Agent now = relocation.agent({view.cell(field.column), view.cell(field.column + 1)});
        view.cell(field.column) = now.row;
        view.cell(field.column + 1) = now.generation;
    }

    const Relocation& relocation;
};

}  // namespace

Relocation::Relocation(const Simulation& simulation, const SavedGroup& group,
                       std::span<const Agent> outsiders)
    : context_(simulation.context()), saved_at_(group.world.now) {
    for (std::size_t index = 0; index < outsiders.size(); ++index) {
        if (is_living(outsiders[index].generation) && context_.is_alive(outsiders[index]))
            outsiders_.try_emplace(group.outsiders[index], outsiders[index]);
    }
    const std::span tables = simulation.agents().tables();
    for (const std::string& behavior : group.behaviors) {
        const auto heir = std::ranges::find_if(
            tables, [&](const AgentTable* table) { return table->program().is_or_was_called(behavior); });
        populations_.push_back(heir != tables.end() ? (*heir)->index() : 0);
    }
}

Agent Relocation::agent(Agent before) const {
    if (population_of(before) >= populations_.size()) return {};
    if (const auto member = members_.find(before); member != members_.end()) return member->second;
    if (const auto outsider = outsiders_.find(before); outsider != outsiders_.end()) return outsider->second;
    return {before.row, (populations_[population_of(before)] + 1) << population_shift | unreached_generation};
}

Flicks Relocation::time(Flicks before, Flicks stopped) const {
    if (before == never || before == unarmed) return before;
    // A pause cannot have begun before the world did.
    const Flicks stopped_here = std::max<Flicks>(context_.now - (saved_at_ - stopped), 0);
    return stopped_here + (std::clamp(before, stopped - longest_time / 2, stopped + longest_time) - stopped);
}

Value Relocation::value(const Value& before) const {
    if (const auto handle = before.as<Agent>()) return agent(*handle);
    const Moment moment = before.as<Moment>().value_or(Moment{});
    if (moment == Moment{}) return before;
    return moment_at(std::clamp<Flicks>(time(time_of(moment), saved_at_), 0, longest_time));
}

bool Relocation::is_too_early(const Value& before) const {
    const Moment moment = before.as<Moment>().value_or(Moment{});
    return moment != Moment{} && time(time_of(moment), saved_at_) < 0;
}

void Relocation::move_payload(const SavedEventType& event_type, Word* payload) const {
    for (const SavedValue& field : event_type.defaults) {
        const Type type = field.value.type();
        const Value moved = value(value_from(payload, type));
        payload = std::copy_n(moved.bits().begin(), words_in(type), payload);
    }
}

bool Relocation::move_collection(Collection collection) const {
    bool too_early = false;
    for (std::uint32_t index = 0; index < collection.size(); ++index) {
        too_early = too_early || is_too_early(collection.item(index));
        collection.set_item(index, value(collection.item(index)));
    }
    if (collection.shape().key != Type::Agent) return too_early;
    // The host may have given one agent for two outsiders.
    std::unordered_set<Agent> keys;
    for (std::uint32_t index = 0; index < collection.size();) {
        const Agent key = agent(collection.key(index).as<Agent>().value_or(Agent{}));
        if (context_.is_alive(key) && keys.insert(key).second) {
            std::memcpy(collection.keys() + index++ * sizeof key, &key, sizeof key);
        } else {
            collection.remove_at(index);
        }
    }
    return too_early;
}

bool Relocation::move_variable(const AgentTable& table, std::uint32_t variable, std::uint32_t row) const {
    const Variable& declared = table.program().variables[variable];
    if (is_shared(declared.role) && !table.variables().overridden(variable, row)) return false;
    if (declared.collection) return move_collection(table.variables().collection(variable, row));
    const Value before = table.variables().get(variable, row);
    table.storage().write(variable, row, value(before));
    return is_too_early(before);
}

// A paused agent's clocks are as they were when its pause began.
void Relocation::move_clocks(AgentTable& table, std::uint32_t row) const {
    const Storage& storage = table.storage();
    const bool is_paused = (table.holds(row) & hold::paused) != 0;
    const Flicks stopped = is_paused ? table.pacing().paused_at(row) : saved_at_;
    for (Slot slot = storage.slots().clocks; slot < storage.slots().regions; ++slot) {
        Flicks& clock = storage.values<Flicks>(slot)[row];
        clock = time(clock, stopped);
    }
    if (is_paused) *table.pacing().pause_since(row, time(stopped, stopped));
    if (const Pacing::Pace pace = table.pacing().pace(row); pace.owed > context_.now)
        *table.pacing().set_pace(row, {context_.now, pace.interval, pace.wait});
}

void Relocation::move_agents(AgentTable& table, std::span<const Agent> agents, Matching& matching) const {
    const std::vector<Variable>& variables = table.program().variables;
    for (std::uint32_t variable = 0; variable < variables.size(); ++variable) {
        if (!has_relocated_values(variables[variable])) continue;
        std::size_t too_early = 0;
        for (const Agent agent : agents) too_early += move_variable(table, variable, agent.row) ? 1 : 0;
        if (too_early > 0)
            matching.count({.part = Change::Part::Variable,
                            .fate = Change::Fate::Reset,
                            .name = variables[variable].name,
                            .detail = "had moments from before this world began",
                            .agents = too_early});
    }
    NodeMover mover{{}, *this};
    Tips tips;
    for (const Agent agent : agents) {
        move_clocks(table, agent.row);
        visit_memory(table, agent.row, mover, tips);
    }
}

}  // namespace formic::runtime
