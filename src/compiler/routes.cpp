// The shape of a chart: where entering a state goes on to, and where each transition leads.
#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/passes.hpp"

namespace formic::compiler {
namespace {

using runtime::no_state;
using runtime::root_state;
using runtime::Route;
using Targets = std::vector<StateIndex>;

int kinds_of_target(const model::Transition& t) {
    const std::initializer_list<bool> kinds{!t.to.empty(), t.push.has_value(), t.pop,
                                            t.back,        !t.random.empty(),  !t.best.empty()};
    return static_cast<int>(std::count(kinds.begin(), kinds.end(), true));
}

class Router {
public:
    explicit Router(Unit& unit) : unit_(unit), program_(unit.program), states_(unit.program.states) {}

    void run() {
        for (StateIndex state = root_state; state < program_.states_end(); ++state) {
            check_kind(state);
            states_[state].initial = initial_of(state);
            for (const model::Transition& transition : unit_.states.source(state).transitions) {
                states_[state].transitions.push_back(static_cast<std::uint32_t>(program_.transitions.size()));
                program_.transitions.push_back(
                    {.source = state, .routes = routes_of(transition, state), .where = transition.where});
            }
        }
        for (runtime::Transition& transition : program_.transitions) {
            Route& route = transition.routes.front();
            if (route.kind == Route::Kind::Pop) route.domain = stack_popped_from(transition.source);
        }
        if (program_.script) return open_all_stacks();
        check_ways_out();
    }

private:
    // The root is never left, but its file may be used by a state.
    void check_ways_out() {
        std::vector<bool> has_way_out(program_.states_end());
        for (const runtime::Transition& transition : program_.transitions) {
            for (const Route& route : transition.routes) {
                for (StateIndex state = transition.source;
                     route.kind != Route::Kind::Stay && state > route.domain; state = states_[state].parent)
                    has_way_out[state] = true;
            }
        }
        if (unit_.diagnostics.failed()) return;
        for (StateIndex state = root_state + 1; state < program_.states_end(); ++state) {
            require(states_[state].interruptible || program_.is_leaf(state) || has_way_out[state] ||
                        is_machine(state),
                    states_[state].where,
                    "a state with 'interruptible: false' needs a way out of its own: a transition that "
                    "leaves it, "
                    "from it or from a state inside it");
        }
    }

    // A script may push any state that takes turns with its siblings.
    void open_all_stacks() {
        for (StateIndex state = root_state; state < program_.states_end(); ++state) {
            if (!states_[state].parallel && !program_.is_leaf(state)) states_[state].stack = 0;
        }
        for (runtime::Transition& transition : program_.transitions) {
            if (transition.routes[0].kind != Route::Kind::Pop) continue;
            const StateIndex source = transition.source;
            const StateIndex written = transition.routes[0].domain;
            std::vector<Route> routes;
            for (StateIndex state = states_[source].parent; state != no_state;
                 state = states_[state].parent) {
                if (states_[state].stack) routes.push_back({Route::Kind::Pop, state});
            }
            if (states_[source].stack) routes.push_back({Route::Kind::Pop, source});
            if (written > source || routes.empty()) routes.push_back({Route::Kind::Pop, written});
            transition.routes = std::move(routes);
        }
    }

    void require(bool met, const Location& where, std::string_view message) {
        if (!met) unit_.diagnostics.error(where, std::string(message));
    }

    void check_kind(StateIndex index) {
        const model::State& state = unit_.states.source(index);
        const Location& where = state.name.where;
        const StateIndex parent = states_[index].parent;
        const bool leaf = program_.is_leaf(index);
        if (state.ending != Ending::None) {
            require(leaf && parent != no_state, where, "only a leaf can be final");
            require(!states_[parent].parallel, where,
                    "a region cannot be final; put a final state inside it");
        }
        if (!state.interruptible && leaf) {
            require(
                program_.script ||
                    std::any_of(state.transitions.begin(), state.transitions.end(), kinds_of_target),
                where,
                "a state with 'interruptible: false' needs a way out of its own: a transition with a target");
        }
        require(!state.tree || (!state.parallel && state.initial.empty() && state.history == History::None),
                where,
                "a state with a tree cannot have 'parallel', 'initial' or 'history', as the tree runs the "
                "states inside it");
        require(state.history == History::None || !leaf, where, "'history' needs states inside this one");
        require(leaf || !program_.children(index).empty(), where,
                "this state has a history, but no state to restore");
        if (state.history != History::None) states_[index].memory = 0;
        if (state.restores == History::None) return;
        const bool bare = leaf && state.enter.empty() && state.update.empty() && state.exit.empty() &&
                          state.transitions.empty() && state.defer.empty() && state.ending == Ending::None;
        require(bare && parent != no_state, where,
                "a state with 'restores' is never active, so it takes only 'initial'");
        states_[parent].memory = 0;
    }

    [[nodiscard]] bool restores(StateIndex state, StateIndex parent) const {
        return states_[state].restores != History::None && states_[state].parent == parent;
    }

    Targets initial_of(StateIndex index) {
        const std::vector<Text>& names = unit_.states.source(index).initial;
        const bool stands_in = states_[index].restores != History::None && index != root_state;
        const StateIndex outer = stands_in ? states_[index].parent : index;
        Targets targets =
            find_all(names, [&](const Text& name) { return unit_.states.find_inside(name.value, outer); });
        if (!targets.empty()) check_entry(outer, targets, names[0].where);
        if (stands_in && !targets.empty())
            require(!restores(targets[0], outer), names[0].where,
                    "a history cannot fall back on a history of the same state");
        if (stands_in && targets.empty()) targets = states_[outer].initial;
        if (!targets.empty() && !(stands_in && restores(targets[0], outer))) return targets;
        const Targets children = program_.children(outer);
        return states_[outer].parallel || children.empty() ? Targets() : Targets(1, children.front());
    }

    [[nodiscard]] bool is_machine(StateIndex state) const {
        return state != root_state && unit_.states.source(states_[state].parent).tree;
    }

    void check_entry(StateIndex outer, const Targets& targets, const Location& where) {
        for (const StateIndex target : targets) {
            for (StateIndex state = target; state != outer; state = states_[state].parent) {
                if (is_machine(state))
                    return require(
                        false, where,
                        fmt::format("only its tree can enter the machine '{}'", program_.path(state)));
            }
        }
    }

    [[nodiscard]] StateIndex common_ancestor(StateIndex a, StateIndex b) const {
        while (!program_.contains(a, b)) a = states_[a].parent;
        return a;
    }

    /// Sorts the states, and leaves out those that others imply. Gives none after an error.
    template <class Find>
    Targets find_all(const std::vector<Text>& names, const Find& find) {
        Targets found;
        for (const Text& name : names) {
            StateTable::Found state = find(name);
            require(state.state != no_state, name.where, state.problem);
            found.push_back(state.state);
        }
        std::sort(found.begin(), found.end());
        if (found.empty() || found[0] == no_state) return {};
        Targets targets;
        for (const StateIndex state : found) {
            if (!targets.empty() && program_.contains(targets.back(), state)) targets.pop_back();
            const StateIndex shared = targets.empty() ? no_state : common_ancestor(targets.back(), state);
            if (shared != no_state &&
                (!states_[shared].parallel || restores(targets.back(), shared) || restores(state, shared))) {
                require(false, names[1].where,
                        fmt::format("'{}' and '{}' cannot be active together; several targets must be in "
                                    "parallel regions",
                                    program_.path(targets.back()), program_.path(state)));
                return {};
            }
            targets.push_back(state);
        }
        return targets;
    }

    Targets find_targets(const std::vector<Text>& names, StateIndex source) {
        return find_all(names,
                        [&](const Text& name) { return unit_.states.find(name.value, source, name.where); });
    }

    std::vector<Route> routes_of(const model::Transition& transition, StateIndex source) {
        const Location& where = transition.where;
        require(kinds_of_target(transition) <= 1, where,
                "a transition takes only one of 'to', 'push', 'pop', 'back', 'random' and 'best'");
        require(!transition.inertia || !transition.best.empty(), where, "'inertia' goes with 'best'");
        require(!transition.recursive || transition.push, where, "'recursive' goes with 'push'");
        const std::vector<model::Option>& options =
            transition.best.empty() ? transition.random : transition.best;
        std::vector<Route> routes;
        for (const model::Option& option : options) {
            routes.push_back(route_to({option.target}, source, transition.internal));
            routes.back().label = option.value.value;
        }
        if (!transition.best.empty()) routes.emplace_back();  // For a winner that is active already.
        if (!routes.empty()) return routes;
        if (!transition.to.empty()) return {route_to(transition.to, source, transition.internal)};
        if (transition.push) return {route_pushing(*transition.push, source, transition.recursive)};
        if (transition.back) return {route_back(source, transition.internal, where)};
        return {{.kind = transition.pop ? Route::Kind::Pop : Route::Kind::Stay}};
    }

    Route route_to(const std::vector<Text>& names, StateIndex source, bool internal) {
        if (names.size() == 1 && names[0].value == "back" &&
            unit_.states.find("back", source).state == no_state)
            return route_back(source, internal, names[0].where);
        Route route{.kind = Route::Kind::To, .domain = source, .targets = find_targets(names, source)};
        if (route.targets.empty()) return {};
        const auto holds_targets = [&](StateIndex state) {
            return program_.contains(state, route.targets.front()) &&
                   program_.contains(state, route.targets.back());
        };
        StateIndex child = no_state;
        while (route.domain != root_state &&
               ((route.domain == source && !internal && !is_machine(source)) ||
                states_[route.domain].parallel || route.domain == route.targets.front() ||
                !holds_targets(route.domain))) {
            child = std::exchange(route.domain, states_[route.domain].parent);
        }
        check_entry(route.domain, route.targets, names[0].where);
        route.keeps_stack = child != no_state && holds_targets(child);
        return route;
    }

    Route route_back(StateIndex source, bool internal, const Location& where) {
        // The internal transitions of a state with `use` are those of that file's root.
        const bool is_root = source == root_state || is_machine(source) ||
                             (internal && !unit_.states.source(source).use.empty());
        const StateIndex parent = is_root ? source : states_[source].parent;
        require(!states_[parent].parallel && !program_.is_leaf(parent), where,
                "'back' needs a state whose siblings take turns with it");
        states_[parent].previous = 0;
        return {.kind = Route::Kind::Back, .domain = parent};
    }

    Route route_pushing(const Text& name, StateIndex source, bool recursive) {
        const Targets targets = find_targets({name}, source);
        if (targets.empty()) return {};
        const StateIndex target = targets[0];
        const StateIndex parent = states_[target].parent;
        const StateIndex shared = common_ancestor(parent, source);
        require(!states_[parent].parallel, name.where,
                "a parallel region cannot be pushed, as it is always active");
        require(states_[target].restores == History::None, name.where, "a history cannot be pushed");
        require(shared == parent || shared == source || states_[shared].parallel, name.where,
                fmt::format("'{}' can be pushed only while '{}' is active, which it never is here",
                            name.value, program_.path(parent)));
        states_[parent].stack = 0;
        pushed_.insert(target);
        return {.kind = Route::Kind::Push,
                .domain = parent,
                .targets = targets,
                .recursive = recursive || unit_.states.source(target).recursive};
    }

    [[nodiscard]] StateIndex stack_popped_from(StateIndex source) const {
        for (StateIndex state = source; state != no_state; state = states_[state].parent) {
            if (pushed_.contains(state)) return states_[state].parent;
        }
        for (StateIndex state = source; state != no_state; state = states_[state].parent) {
            if (states_[state].stack) return state;
        }
        const auto inside = pushed_.upper_bound(source);
        return inside != pushed_.end() && program_.contains(source, *inside) ? states_[*inside].parent
                                                                             : no_state;
    }

    Unit& unit_;
    runtime::ProgramData& program_;
    std::vector<runtime::State>& states_;
    std::set<StateIndex> pushed_;
};

}  // namespace

void add_routes(Unit& unit) {
    Router(unit).run();
}

}  // namespace formic::compiler
