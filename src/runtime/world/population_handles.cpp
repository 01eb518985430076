#include "runtime/world/population_handles.hpp"

#include <limits>
#include <unordered_map>

namespace formic::runtime {

void PopulationHandles::attach(AgentTable& table, std::span<const StateIndex> successors) {
    lend_columns(table);
    number_states(table.program(), successors);
    program_ = &table.program();
}

void PopulationHandles::renew_events(EventTypes& event_types) {
    for (EventTypeId& event : renewed_) {
        const std::string name = present_name(*program_, event_types[event].name);
        const auto declared = event != EventTypes::none ? program_->match_event(name) : std::nullopt;
        if (declared) event = event_types.add(name, program_->events[*declared].fields);
    }
}

bool PopulationHandles::Lent::fits(const Variable& variable) const {
    if (variable.type() != view.initial.type()) return false;
    return !shape ||
           (shape->key == variable.collection->shape.key && shape->item == variable.collection->shape.item);
}

void PopulationHandles::lend_columns(AgentTable& table) {
    const std::vector<Variable>& variables = table.program().variables;
    std::unordered_map<std::string_view, std::uint32_t> by_name;
    for (std::uint32_t index = 0; index < variables.size(); ++index) {
        if (!variables[index].is_column()) continue;
        by_name.emplace(variables[index].name, index);
        for (const std::string& earlier : variables[index].renamed_from) by_name.emplace(earlier, index);
    }
    views_by_variable_.assign(variables.size(), nullptr);
    const auto point = [&](Lent& lent, std::uint32_t index) {
        std::erase(lent.names, variables[index].name);
        lent.names.insert(lent.names.begin(), variables[index].name);
        lent.view.initial = variables[index].initial;
        lent.view.variable = &variables[index];
        lent.view.context = &context_;
        if (const auto& stored = variables[index].collection) lent.shape = stored->shape;
        table.storage().lend(index, lent.view);
        views_by_variable_[index] = &lent.view;
    };
    for (Lent& lent : lent_) {
        const auto name = std::find_if(lent.names.begin(), lent.names.end(), [&](const std::string& had) {
            const auto found = by_name.find(had);
            return found != by_name.end() && lent.fits(variables[found->second]);
        });
        if (name != lent.names.end()) {
            point(lent, by_name[*name]);
        } else {
            lent.view = {nullptr, &nobody_, lent.view.initial};
        }
    }
    for (std::uint32_t index = 0; index < variables.size(); ++index) {
        if (variables[index].is_column() && views_by_variable_[index] == nullptr)
            point(lent_.emplace_back(), index);
    }
}

void PopulationHandles::number_states(const ProgramData& program, std::span<const StateIndex> successors) {
    const std::vector<std::uint16_t> earlier =
        std::exchange(ids_, std::vector<std::uint16_t>(program.states.size()));
    for (std::size_t state = root_state; state < earlier.size(); ++state) {
        states_[earlier[state]] = successors[state];
        if (successors[state] != no_state) ids_[successors[state]] = earlier[state];
        if (&program == program_) continue;
        std::string path = program_->path(static_cast<StateIndex>(state));
        if (path != program.path(successors[state])) earlier_ids_[std::move(path)] = earlier[state];
    }
    for (StateIndex state = root_state; state < program.states_end(); ++state) {
        if (ids_[state] != 0) continue;
        const auto known = earlier_ids_.empty() ? earlier_ids_.end() : earlier_ids_.find(program.path(state));
        if (known != earlier_ids_.end() && states_[known->second] == no_state) {
            ids_[state] = known->second;
        } else if (states_.size() > std::numeric_limits<std::uint16_t>::max()) {  // Any free one must do.
            ids_[state] = static_cast<std::uint16_t>(std::find(states_.begin() + 1, states_.end(), no_state) -
                                                     states_.begin());
        } else {
            ids_[state] = static_cast<std::uint16_t>(states_.size());
            states_.push_back(no_state);
        }
        states_[ids_[state]] = state;
    }
}

}  // namespace formic::runtime
