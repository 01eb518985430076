// Events, and how their names are matched.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "property/reference/chart.hpp"

namespace formic::reference {

using Fields = std::vector<std::pair<std::string, Value>>;

/// An event as the agent that handles it knows it.
struct Event {
    enum class Keeping : std::uint8_t { Never, HeldUp, Deferred };

    std::string name;
    std::string handled_as;  ///< The name that the agent declares for it.
    Fields fields;
    Agent sender;
    std::optional<StateIndex> only_for;  ///< No other state's transitions see it.
    bool is_ending = false;              ///< The `done` or `failed` of a state.
    Keeping kept = Keeping::Never;       ///< The last time.
    std::optional<StateIndex> region;    ///< No state outside it sees the event.
    std::set<const Transition*> passed_on_by;
};

/// The declaration that a behaviour handles this name by, or null.
const model::Event* find_event(const model::Behavior& behavior, std::string_view name);
/// All the declared fields in their order, with defaults for those that are not given.
Fields complete(const model::Event& declaration, const Fields& given);
const Value* find_field(const Fields& fields, std::string_view name);

/// Whether a pattern of `on` matches a declared event.
bool matches(std::string_view pattern, std::string_view name);
bool listens_to(const Transition& transition, const Event& event);
bool defers(const State& state, const Event& event);

}  // namespace formic::reference
