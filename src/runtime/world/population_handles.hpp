#pragma once

#include <deque>

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/world/host_functions.hpp"

namespace formic {
class Population;
}

namespace formic::runtime {

/// What the host holds of a population. A reload or a load puts another table of agents behind it.
class PopulationHandles {
public:
    /// `number` tells its states from those of the world's other populations.
    PopulationHandles(std::uint32_t number, const TickContext& context)
        : number_(number), context_(context) {}

    /// `successors` has the new table's state, or `no_state`, for each of the one before.
    void attach(AgentTable& table, std::span<const StateIndex> successors = {});

    [[nodiscard]] const detail::ColumnView& view(std::uint32_t variable) const {
        return *views_by_variable_[variable];
    }
    [[nodiscard]] StateId id_of(StateIndex state) const { return {number_ << 16U | ids_[state]}; }
    /// `no_state` for one that is gone, or is another population's.
    [[nodiscard]] StateIndex state_of(StateId state) const {
        const std::uint32_t id = state.id - (number_ << 16U);
        return id < states_.size() ? states_[id] : no_state;
    }

    /// Notes an event that the host has looked up.
    void lend(EventTypeId event) {
        renewed_.resize(std::max<std::size_t>(renewed_.size(), event + 1));
        renewed_[event] = event;
    }
    /// The event with the fields that it has now.
    [[nodiscard]] EventTypeId renewed(EventTypeId event) const {
        return event < renewed_.size() && renewed_[event] != EventTypes::none ? renewed_[event] : event;
    }
    /// The tables must then learn the new types.
    void renew_events(EventTypes& event_types);

    std::shared_ptr<Population> population;
    GivenFunctions bindings;

private:
    struct Lent {
        std::vector<std::string> names;  ///< All that it has had, the latest first.
        detail::ColumnView view;
        std::optional<CollectionShape> shape;

        /// Whether the host's types fit it. A capacity may change.
        [[nodiscard]] bool fits(const Variable& variable) const;
    };

    void lend_columns(AgentTable& table);
    void number_states(const ProgramData& program, std::span<const StateIndex> successors);

    std::uint32_t number_;
    const TickContext& context_;
    const ProgramData* program_ = nullptr;
    std::deque<Lent> lent_;
    std::vector<const detail::ColumnView*> views_by_variable_;
    detail::RosterView nobody_;
    std::vector<std::uint16_t> ids_;                    ///< By state.
    std::vector<StateIndex> states_{no_state};          ///< By id.
    std::map<std::string, std::uint16_t> earlier_ids_;  ///< By the paths that states have lost.
    std::vector<EventTypeId> renewed_;
};

}  // namespace formic::runtime
