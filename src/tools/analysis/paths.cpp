// States with no way in or no way out, and pops with nothing to return to.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/passes.hpp"
#include "tools/analysis/reach.hpp"

namespace formic::analysis {
namespace {

void note_unreachable(Subject& subject) {
    const ProgramData& program = subject.program;
    std::vector<bool> targeted(program.states.size());
    for (const Transition& transition : program.transitions) {
        for (const Route& route : transition.routes) {
            for (StateIndex state : route.targets) {
                for (; state != route.domain; state = program.states[state].parent)
                    targeted[state] = targeted[state] || !program.contains(state, transition.source);
            }
        }
    }
    for (StateIndex index = root_state; index < program.states_end(); ++index) {
        const runtime::State& state = program.states[index];
        if (subject.reachable[index]) subject.clear(FindingKind::Unreachable, state.where);
        if (subject.reachable[index] || !subject.reachable[state.parent] || state.restores != History::None)
            continue;
        subject.notes.push_back(
            {FindingKind::Unreachable,
             state.where,
             fmt::format("{} is never entered: {}", subject.name(index),
                         targeted[index] ? "no transition that leads to it can fire" : "nothing leads to it"),
             {index}});
    }
}

void note_endless(Subject& subject, const Reach& reach) {
    for (TransitionIndex index = 0; index < subject.live.size(); ++index) {
        const Transition& transition = subject.program.transitions[index];
        if (!subject.live[index] || reach.fires(index) || transition.routes[0].kind == Route::Kind::Push ||
            !subject.reachable[transition.source])
            continue;
        if (transition.guard)
            std::erase_if(subject.cleared, [&](const auto& entry) {
                return entry.first == FindingKind::Never && entry.second.file == transition.where.file &&
                       entry.second.offset == transition.where.offset;
            });
        subject.notes.push_back({FindingKind::Never,
                                 transition.where,
                                 subject.describe(index) + " never fires: that state cannot end in this way",
                                 {transition.source},
                                 {index}});
    }
}

class DeadEnds {
public:
    DeadEnds(Subject& subject, const Reach& reach)
        : subject_(subject), program_(subject.program), exits_(program_.states.size()) {
        for (TransitionIndex index = 0; index < program_.transitions.size(); ++index) {
            const Transition& transition = program_.transitions[index];
            for (const Route& route : transition.routes) {
                if (reach.fires(index) && route.domain != no_state) add_exit(transition, route);
            }
        }
        for (const runtime::Effect& effect : program_.effects) {
            if (effect.kind == runtime::Effect::Kind::Despawn)
                exits_[effect.state].push_back({.forced = true});
        }
        for (StateIndex index = root_state; index < program_.states_end(); ++index) {
            if (halts_machines(program_.states[index]))
                exits_[index].push_back({no_state, index, true, true});
        }
    }

    void note() {
        for (StateIndex index = root_state; index < program_.states_end(); ++index) {
            const runtime::State& state = program_.states[index];
            if (!program_.is_leaf(index) || !subject_.reachable[index]) continue;
            const bool is_final = state.ending != Ending::None;
            if (can_leave(index) || !takes_turns(index) || (is_final && !ends_unheeded(index))) {
                subject_.clear(FindingKind::DeadEnd, state.where);
                continue;
            }
            subject_.notes.push_back(
                {FindingKind::DeadEnd,
                 state.where,
                 is_final
                     ? fmt::format(
                           "{} ends {}, but nothing leads on from there, and the agent does not finish",
                           subject_.name(index), subject_.name(state.parent))
                     : fmt::format("nothing can lead out of {}, and it is not final", subject_.name(index)),
                 {index}});
        }
    }

private:
    struct Exit {
        StateIndex target = no_state;
        StateIndex source = no_state;
        bool forced = false;
        bool only_inside = false;
        StateIndex domain = no_state;
    };

    // It is noted at each state whose leaves can be active with the source, and lie in the domain.
    void add_exit(const Transition& transition, const Route& route) {
        const Exit exit{route.targets.size() == 1 ? route.targets[0] : no_state, transition.source,
                        transition.force, false, route.domain};
        if (!program_.contains(route.domain, transition.source)) return exits_[route.domain].push_back(exit);
        exits_[transition.source].push_back(exit);
        for (StateIndex state = transition.source; state != route.domain;
             state = program_.states[state].parent) {
            const StateIndex parent = program_.states[state].parent;
            if (!program_.states[parent].parallel) continue;
            for (const StateIndex region : program_.children(parent)) {
                if (region != state) exits_[region].push_back(exit);
            }
        }
    }

    [[nodiscard]] bool halts_machines(const runtime::State& state) const {
        return state.tree && std::ranges::any_of(nodes_of(program_, *state.tree),
                                                 [](const auto* node) { return info_of(node->kind).halts; });
    }

    [[nodiscard]] bool is_held_up(const Exit& exit, StateIndex leaf) const {
        for (StateIndex state = leaf;
             !exit.forced && state > exit.domain && !program_.contains(state, exit.source);
             state = program_.states[state].parent) {
            if (!program_.states[state].interruptible) return true;
        }
        return false;
    }

    [[nodiscard]] bool can_leave(StateIndex leaf) const {
        const auto leads_out = [&](const Exit& exit) {
            return exit.target != leaf && !(exit.only_inside && exit.source == leaf) &&
                   !is_held_up(exit, leaf);
        };
        for (StateIndex state = leaf; state != no_state; state = program_.states[state].parent) {
            if (std::ranges::any_of(exits_[state], leads_out)) return true;
        }
        return false;
    }

    /// A region or a tree's machine may well rest at its end, and so may a file that was written for others.
    [[nodiscard]] bool ends_unheeded(StateIndex leaf) const {
        const StateIndex parent = program_.states[leaf].parent;
        for (StateIndex state = parent; state != no_state; state = program_.states[state].parent) {
            if (program_.states[state].parallel || program_.states[state].tree) return false;
        }
        return parent != root_state && !awaits_ending(program_, program_.states[parent]) &&
               subject_.is_in_own_file(program_.states[leaf].where);
    }

    /// A state that is always active is not meant to be left.
    [[nodiscard]] bool takes_turns(StateIndex leaf) const {
        for (StateIndex state = leaf; state != root_state; state = program_.states[state].parent) {
            const runtime::State& parent = program_.states[program_.states[state].parent];
            const bool only_child =
                state == program_.states[state].parent + 1 && program_.states[state].end == parent.end;
            if (!parent.parallel && !only_child) return true;
        }
        return false;
    }

    Subject& subject_;
    const ProgramData& program_;
    std::vector<std::vector<Exit>> exits_;
};

class EmptyPops {
public:
    EmptyPops(Subject& subject, const Reach& reach)
        : subject_(subject), program_(subject.program), reach_(reach) {
        for (TransitionIndex index = 0; index < program_.transitions.size(); ++index) {
            const Route& route = program_.transitions[index].routes[0];
            if (reach.fires(index) && route.kind == Route::Kind::Push) pushed_.insert(route.targets[0]);
            if (reach.fires(index) && route.kind == Route::Kind::Pop) pops_[route.domain].push_back(index);
        }
    }

    void note() {
        for (const auto& [owner, pops] : pops_) {
            const Reach bare = owner == no_state ? reach_ : Reach(reach_, owner);
            for (const TransitionIndex index : pops) note(index, owner, bare);
        }
    }

private:
    void note(TransitionIndex index, StateIndex owner, const Reach& bare) {
        const Transition& pop = program_.transitions[index];
        const bool inside = owner != no_state && owner != pop.source && program_.contains(owner, pop.source);
        StateIndex child = pop.source;
        while (inside && program_.states[child].parent != owner) child = program_.states[child].parent;
        const bool always = owner == no_state || (inside && !pushed_.contains(child));
        const Term holds = subject_.guard(index, {pop.source});
        const Answer answer = subject_.solver.ask(holds);
        if (!always &&
            (!bare.states()[pop.source] || knows_stack(holds) || (!inside && is_cued_from_inside(pop, bare))))
            return subject_.clear(FindingKind::EmptyPop, pop.where);
        const std::string why = owner == no_state ? "no state is pushed around it"
                                : always          ? subject_.name(child) + " is never pushed"
                                : inside          ? subject_.name(child) + " is also entered without a push"
                                                  : "it is also tested while nothing is pushed";
        subject_.notes.push_back({FindingKind::EmptyPop,
                                  pop.where,
                                  fmt::format("{} {} with nothing pushed, which is a fault: {}",
                                              subject_.describe(index), always ? "pops" : "can pop", why),
                                  {pop.source},
                                  {index},
                                  subject_.examples(answer)});
    }

    /// Whether the condition reads anything by which the behaviour could tell that it has pushed.
    [[nodiscard]] bool knows_stack(Term condition) const {
        return std::ranges::any_of(subject_.terms.leaves(condition), [&](Term leaf) {
            const Quantity& quantity = subject_.terms.quantity(leaf);
            return quantity.assigned || quantity.source == Quantity::Source::Entangled;
        });
    }

    /// Whether its event comes from the behaviour itself, or may be taken or deferred by a state at the
    /// bottom of the stack.
    [[nodiscard]] bool is_cued_from_inside(const Transition& pop, const Reach& bare) const {
        const auto is_its = [&](std::uint32_t event) {
            return std::ranges::binary_search(pop.events, event);
        };
        const auto sends_it = [&](const runtime::Effect& effect) {
            const auto event = program_.match_event(effect.event.name);
            return (effect.is_message() || effect.kind == runtime::Effect::Kind::Raise) && event &&
                   is_its(*event);
        };
        const auto takes_it = [&](const Transition& other) {
            return &other != &pop && !other.listening && bare.states()[other.source] &&
                   program_.contains(pop.source, other.source) && std::ranges::any_of(other.events, is_its);
        };
        for (StateIndex inner = pop.source + 1; inner < program_.states[pop.source].end; ++inner) {
            if (bare.states()[inner] && std::ranges::any_of(program_.states[inner].deferred, is_its))
                return true;
        }
        return pop.on_done || pop.on_failed || std::ranges::any_of(program_.effects, sends_it) ||
               std::ranges::any_of(program_.transitions, takes_it);
    }

    Subject& subject_;
    const ProgramData& program_;
    const Reach& reach_;
    std::set<StateIndex> pushed_;
    std::map<StateIndex, std::vector<TransitionIndex>> pops_;  ///< By the state that has the stack.
};

}  // namespace

void check_paths(Subject& subject) {
    const Reach reach(subject);
    subject.reachable = reach.states();
    subject.reachable[no_state] = true;
    note_unreachable(subject);
    note_endless(subject, reach);
    DeadEnds(subject, reach).note();
    EmptyPops(subject, reach).note();
}

}  // namespace formic::analysis
