#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/population.hpp>

#include "runtime/agents/events.hpp"

namespace formic::runtime {

class Crowd;

struct Binding {
    detail::HostFunction function;
    Threading threading = Threading::CallingThread;
};

/// What the host holds of a population. A reload or a load puts another crowd behind it.
class Front {
public:
    /// `number` tells its states from those of the world's other populations.
    explicit Front(std::uint32_t number) : number_(number) {}

    /// `successors` has the new crowd's state, or `no_state`, for each of the one before.
    void attach(Crowd& crowd, std::span<const StateIndex> successors = {});

    [[nodiscard]] Population& population() { return population_; }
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
    void renew_events(const Crowd& crowd);

    void keep_binding(std::string_view name, Binding binding) {
        bindings_[std::string(name)] = std::move(binding);
    }
    /// Null if the host has given no function of that name.
    [[nodiscard]] const Binding* binding(std::string_view name) const {
        const auto found = bindings_.find(name);
        return found != bindings_.end() ? &found->second : nullptr;
    }

private:
    struct Lent {
        std::vector<std::string> names;  ///< All that it has had, the latest first.
        detail::ColumnView view;
    };

    void lend_columns(Crowd& crowd);
    void number_states(const ProgramData& program, std::span<const StateIndex> successors);

    std::uint32_t number_;
    Population population_;
    std::deque<Lent> lent_;
    std::vector<const detail::ColumnView*> views_by_variable_;
    detail::RosterView nobody_;
    std::vector<std::uint16_t> ids_;                    ///< By state.
    std::vector<StateIndex> states_{no_state};          ///< By id.
    std::map<std::string, std::uint16_t> earlier_ids_;  ///< By the paths that states have lost.
    std::vector<EventTypeId> renewed_;
    std::map<std::string, Binding, std::less<>> bindings_;
};

}  // namespace formic::runtime
