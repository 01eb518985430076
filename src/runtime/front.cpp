#include "runtime/front.hpp"

#include <limits>
#include <unordered_map>

#include "runtime/crowd.hpp"

namespace formic::runtime {

void Front::attach(Crowd& crowd, std::span<const StateIndex> successors) {
    lend_columns(crowd);
    number_states(crowd.program(), successors);
    population_.crowd_ = &crowd;
}

void Front::lend_columns(Crowd& crowd) {
    const std::vector<Variable>& variables = crowd.program().variables;
    std::unordered_map<std::string_view, std::uint32_t> by_name;
    for (std::uint32_t index = 0; index < variables.size(); ++index) {
        if (!variables[index].is_column()) continue;
        by_name.emplace(variables[index].name, index);
        for (const std::string& earlier : variables[index].renamed_from) by_name.emplace(earlier, index);
    }
    views_by_variable_.assign(variables.size(), nullptr);
    const auto lend = [&](Lent& lent, std::uint32_t index) {
        lent = {variables[index].name, {.initial = variables[index].initial}};
        crowd.storage().lend(index, lent.view);
        views_by_variable_[index] = &lent.view;
    };
    for (Lent& lent : lent_) {
        const auto found = by_name.find(lent.name);
        const bool remains =
            found != by_name.end() && variables[found->second].type() == lent.view.initial.type();
        remains ? lend(lent, found->second) : void(lent.view = {nullptr, &nobody_, lent.view.initial});
    }
    for (std::uint32_t index = 0; index < variables.size(); ++index) {
        if (variables[index].is_column() && views_by_variable_[index] == nullptr)
            lend(lent_.emplace_back(), index);
    }
}

void Front::number_states(const ProgramData& program, std::span<const StateIndex> successors) {
    const std::vector<std::uint16_t> earlier =
        std::exchange(ids_, std::vector<std::uint16_t>(program.states.size()));
    for (std::size_t state = root_state; state < earlier.size(); ++state) {
        states_[earlier[state]] = successors[state];
        if (successors[state] != no_state) {
            ids_[successors[state]] = earlier[state];
        } else {
            retired_ids_[population_.crowd_->program().path(static_cast<StateIndex>(state))] = earlier[state];
        }
    }
    for (StateIndex state = root_state; state < program.states_end(); ++state) {
        if (ids_[state] != 0) continue;
        auto retired = retired_ids_.empty() ? retired_ids_.end() : retired_ids_.find(program.path(state));
        const bool spent = states_.size() > std::numeric_limits<std::uint16_t>::max();
        if (retired != retired_ids_.end()) {
            ids_[state] = retired_ids_.extract(retired).mapped();
        } else if (spent) {  // Any will do that no state has now.
            ids_[state] = static_cast<std::uint16_t>(std::find(states_.begin() + 1, states_.end(), no_state) -
                                                     states_.begin());
            std::erase_if(retired_ids_, [&](const auto& entry) { return entry.second == ids_[state]; });
        } else {
            ids_[state] = static_cast<std::uint16_t>(states_.size());
            states_.push_back(no_state);
        }
        states_[ids_[state]] = state;
    }
}

}  // namespace formic::runtime
