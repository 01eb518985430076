#include "compiler/requests.hpp"

#include <fmt/core.h>

namespace formic::compiler {
namespace {

class RequestTable {
public:
    using Route = runtime::Route;

    explicit RequestTable(Unit& unit) : unit_(unit), program_(unit.program), states_(unit.program.states) {}

    std::optional<std::uint32_t> to(StateIndex target) {
        if (is_machine(target)) return std::nullopt;
        const std::uint32_t event = add_event("to", target);
        bool from_itself = states_[target].restores == History::None;
        for (StateIndex inner = target; inner != runtime::root_state; inner = states_[inner].parent) {
            const StateIndex domain = states_[inner].parent;
            if (is_machine(inner)) break;
            if (states_[domain].parallel && domain != runtime::root_state) continue;
            if (std::exchange(from_itself, false))
                add(target, event, {Route::Kind::To, domain, {target}, true});
            add(domain, event, {Route::Kind::To, domain, {target}});
        }
        return event;
    }

    std::optional<std::uint32_t> push(StateIndex target) {
        const StateIndex parent = states_[target].parent;
        if (!states_[parent].stack || states_[target].restores != History::None) return std::nullopt;
        const std::uint32_t event = add_event("push", target);
        add(parent, event,
            {Route::Kind::Push, parent, {target}, false, unit_.states.source(target).recursive});
        return event;
    }

    /// For the hooks in the region that `head` begins. The stacks of regions beside it are left alone.
    std::optional<std::uint32_t> pop(StateIndex head) {
        std::vector<StateIndex> owners;
        for (StateIndex outer = states_[head].parent; outer != runtime::no_state;
             outer = states_[outer].parent)
            owners.insert(owners.begin(), outer);
        for (StateIndex inner = head; inner < states_[head].end; ++inner) owners.push_back(inner);
        std::erase_if(owners, [&](StateIndex state) { return !states_[state].stack; });
        if (owners.empty()) return std::nullopt;
        const std::uint32_t event = add_event("pop in", head);
        for (const StateIndex owner : owners) {
            runtime::Transition& transition = add(owner, event, {Route::Kind::Pop, owner});
            // The outermost is left to fault if nothing is pushed. The others get a guard that tests that.
            if (owner != owners.front() || owner > head) transition.guard.emplace();
        }
        return event;
    }

private:
    [[nodiscard]] bool is_machine(StateIndex state) const {
        return states_[states_[state].parent].tree.has_value();
    }

    std::uint32_t add_event(std::string_view verb, StateIndex state) {
        const auto event = static_cast<std::uint32_t>(program_.events.size());
        program_.events.push_back({fmt::format("(request {} {})", verb, program_.path(state))});
        program_.event_indexes.emplace(program_.events.back().name, event);
        return event;
    }

    runtime::Transition& add(StateIndex source, std::uint32_t event, Route route) {
        states_[source].transitions.push_back(static_cast<std::uint32_t>(program_.transitions.size()));
        const Location& where = states_[route.targets.empty() ? source : route.targets[0]].where;
        return program_.transitions.emplace_back(
            runtime::Transition{.source = source,
                                .trigger = runtime::Transition::Trigger::Event,
                                .events = {event},
                                .requested = true,
                                .routes = {std::move(route)},
                                .cause = "on request",
                                .where = where});
    }

    Unit& unit_;
    runtime::ProgramData& program_;
    std::vector<runtime::State>& states_;
};

}  // namespace

void add_requests(Unit& unit, runtime::Scripting& scripting) {
    const runtime::ProgramData& program = unit.program;
    constexpr std::size_t events_a_state = 3;
    if (program.events.size() + events_a_state * program.states.size() > runtime::max_events) {
        return unit.diagnostics.error(
            unit.behavior.name.where,
            fmt::format("a behaviour with Lua functions can have at most {} states",
                        (runtime::max_events - program.events.size()) / events_a_state));
    }
    scripting.declared_events = static_cast<std::uint32_t>(program.events.size());
    scripting.requests.resize(program.states.size());
    RequestTable requests(unit);
    scripting.requests[runtime::root_state].pop = requests.pop(runtime::root_state);
    for (StateIndex state = runtime::root_state + 1; state < program.states_end(); ++state) {
        const StateIndex parent = program.states[state].parent;
        scripting.requests[state] = {
            requests.to(state), requests.push(state),
            program.states[parent].parallel ? requests.pop(state) : scripting.requests[parent].pop};
    }
}

}  // namespace formic::compiler
