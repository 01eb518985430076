#include "save/group_trial.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace formic::runtime {

GroupTrial::GroupTrial(PopulationRunner& runner)
    : runner_(runner),
      table_(runner.table().handle(), runner.table().index(), most_block_rows, runner.shared().context,
             event_types_, runner.shared().allocator) {
    globals_.add(table_.program(), table_.variables());
}

Status GroupTrial::read(const SavedWorld& world, Matching& matching) {
    const SavedPopulation& saved = world.populations[table_.index()];
    if (Status fits = check_room_for_collections(room_for_collections(table_, saved, matching)); !fits)
        return fits;
    if (!table_.try_reserve(static_cast<std::uint32_t>(saved.generations.size())))
        return Error(fmt::format("there is no memory for {} agents of '{}'", saved.generations.size(),
                                 table_.program().name));
    table_.storage().put_back(saved.generations, {});
    auto uninitialized = put_back_variables(table_, globals_, world, matching);
    if (!uninitialized) return uninitialized.error();
    uninitialized_ = std::move(*uninitialized);

    std::vector<EventTypeId> numbers;
    for (const SavedEventType& event_type : world.event_types) {
        const auto own = static_cast<EventTypeId>(numbers.size());
        numbers.push_back(own < first_event_key ? own
                                                : event_types_.add(event_type.name, event_type.as_fields()));
    }
    table_.learn_event_types();
    Matching unreported = matching;
    MemoryReader reader(table_, saved, unreported, numbers, world.now,
                        std::vector(saved.description.states.size(), no_state));
    return reader.read_all(runner_.reacts()) ? Status()
                                             : Error("the saved group is damaged: its agents make no sense");
}

bool GroupTrial::is_overridden(std::uint32_t variable) const {
    return table_.program().variables[variable].role == Role::Param && table_.storage().has(variable);
}

Status GroupTrial::make_room() {
    if (Status room = runner_.make_room(table_.storage().rows(), true); !room) return room;
    AgentTable& table = runner_.table();
    for (std::uint32_t variable = 0; variable < table.program().variables.size(); ++variable) {
        if (Status made = is_overridden(variable) ? table.variables().make_per_agent(variable) : Status();
            !made)
            return made;
    }
    const Slot slot = table.storage().slots().user_value;
    const bool has_column = !table_.storage().has(slot) || table.storage().has(slot) ||
                            table.storage().try_add_column(slot, sizeof(std::uint64_t));
    return has_column ? Status() : no_memory_for_column();
}

void GroupTrial::copy_variable(std::uint32_t variable, std::uint32_t row, Agent agent) {
    AgentTable& table = runner_.table();
    const Variable& declared = table.program().variables[variable];
    if (!is_shared(declared.role)) {
        std::copy_n(table_.storage().at(variable, row), declared.width(),
                    table.storage().at(variable, agent.row));
    } else if (table_.variables().overridden(variable, row)) {
        declared.collection
            ? table.variables().set(variable, agent.row, table_.variables().collection(variable, row))
            : table.variables().set(variable, agent.row, table_.variables().get(variable, row));
    }
}

Uninitialized GroupTrial::copy_variables(std::span<const Agent> agents, bool copies_random_numbers) {
    const ProgramData& program = table_.program();
    for (std::uint32_t variable = 0; variable < program.variables.size(); ++variable) {
        const bool is_random =
            program.random && (variable == program.random->key || variable == program.random->counter);
        if (!table_.storage().has(variable) || (is_random && !copies_random_numbers)) continue;
        for (std::uint32_t row = 0; row < agents.size(); ++row) copy_variable(variable, row, agents[row]);
    }
    for (std::uint32_t row = 0; row < agents.size(); ++row)
        *runner_.table().set_user_value(agents[row].row, table_.user_value(row));
    for (std::vector<Agent>& lacking : uninitialized_) {
        for (Agent& agent : lacking) agent = agents[agent.row];
    }
    return std::move(uninitialized_);
}

}  // namespace formic::runtime
