#include "tools/analysis/rehearsal.hpp"

#include <algorithm>
#include <bit>

namespace formic::analysis {
namespace {

bool may_be_held_up(const Subject& subject, const Transition& transition, StateIndex from) {
    const ProgramData& program = subject.program;
    if (transition.force) return false;
    StateIndex widest = from;
    for (const StateIndex state : states_between(program, transition.routes[0].domain, from)) {
        if (!program.states[state].interruptible && !program.contains(state, transition.source)) return true;
        if (program.states[state].parallel) widest = std::min(widest, state);
    }
    if (program.states[transition.routes[0].domain].parallel) widest = transition.routes[0].domain;
    return subject.may_hold_up(widest, transition.source);
}

/// Follows initial states and histories from `hop.to`. `other` is the only other position that the agent has
/// had.
bool descend(const ProgramData& program, Hop& hop, std::optional<StateIndex> other) {
    while (!is_position(program, hop.to)) {
        const runtime::State& state = program.states[hop.to];
        StateIndex remembered = no_state;
        if (state.history != History::None) {
            if (!other && !program.contains(hop.to, hop.from)) return false;
            if (other && program.contains(hop.to, *other)) remembered = *other;
            if (program.contains(hop.to, hop.from)) remembered = hop.from;
        }
        if (remembered == no_state) {
            hop.followed.push_back(std::exchange(hop.to, state.initial[0]));
        } else {
            hop.to =
                state.history == History::Deep ? remembered : states_between(program, hop.to, remembered)[0];
        }
    }
    return program.states[hop.to].restores == History::None && program.states[hop.to].ending == Ending::None;
}

}  // namespace

bool is_position(const ProgramData& program, StateIndex state) {
    return program.is_leaf(state) || program.states[state].parallel;
}

std::vector<StateIndex> states_between(const ProgramData& program, StateIndex outer, StateIndex inner) {
    std::vector<StateIndex> states;
    for (; inner != outer; inner = program.states[inner].parent) states.push_back(inner);
    std::ranges::reverse(states);
    return states;
}

std::vector<TransitionIndex> transitions_around(const ProgramData& program, StateIndex position,
                                                Trigger trigger) {
    std::vector<TransitionIndex> found;
    for (const StateIndex state : states_between(program, no_state, position)) {
        std::ranges::copy_if(
            program.states[state].transitions, std::back_inserter(found),
            [&](TransitionIndex index) { return program.transitions[index].trigger == trigger; });
    }
    return found;
}

std::optional<Hop> hop_of(const Subject& subject, TransitionIndex index, StateIndex from, bool is_pair,
                          const Hop* outward) {
    const ProgramData& program = subject.program;
    const Transition& transition = program.transitions[index];
    const Route& route = transition.routes[0];
    if (!subject.live[index] || transition.cooldown || transition.choice) return std::nullopt;
    Hop hop{index, from, from};
    if (route.kind == Route::Kind::Stay) return hop;
    if (route.domain == no_state || route.domain == from || !program.contains(route.domain, from) ||
        may_be_held_up(subject, transition, from))
        return std::nullopt;

    const Route* const first =
        outward != nullptr ? &program.transitions[outward->transition].routes[0] : nullptr;
    const bool retraces = first != nullptr && first->domain == route.domain;
    switch (route.kind) {
    case Route::Kind::Pop:
        if (!retraces || first->kind != Route::Kind::Push) return std::nullopt;
        hop.to = outward->from;
        return hop;
    case Route::Kind::Back:
        if (!retraces || first->kind != Route::Kind::To) return std::nullopt;
        hop.to = states_between(program, route.domain, outward->from)[0];
        if (program.contains(hop.to, from)) return std::nullopt;
        break;
    case Route::Kind::Push:
        if (!is_pair || outward != nullptr || program.contains(route.targets[0], from)) return std::nullopt;
        [[fallthrough]];
    default: hop.to = route.targets[0];
    }
    const std::optional<StateIndex> other = outward != nullptr ? outward->from : no_state;
    return descend(program, hop, is_pair ? other : std::nullopt) ? std::optional(hop) : std::nullopt;
}

const Surroundings::Activity& Surroundings::of_region(StateIndex region) {
    const auto [entry, is_new] = by_region_.try_emplace(region);
    if (!is_new) return entry->second;
    entry->second.code = footprint(program_, region);
    for (StateIndex state = region; state < program_.states[region].end; ++state) {
        for (const TransitionIndex index : program_.states[state].transitions) {
            const Transition& transition = program_.transitions[index];
            const auto leaves = [&](const Route& route) {
                return route.kind != Route::Kind::Stay && !program_.contains(region, route.domain);
            };
            const bool untimed =
                transition.trigger == Trigger::When || transition.trigger == Trigger::Immediate;
            if (untimed && std::ranges::any_of(transition.routes, leaves))
                entry->second.intruders.push_back(index);
        }
    }
    return entry->second;
}

const Surroundings::Activity& Surroundings::at(StateIndex position) {
    const auto [entry, is_new] = by_position_.try_emplace(position);
    Activity& activity = entry->second;
    for (StateIndex index = position; is_new && index != no_state; index = program_.states[index].parent) {
        const runtime::State& state = program_.states[index];
        if (state.tree) activity.code.add_tree(program_, *state.tree);
        if (state.tree || (state.parallel && index == position))
            activity.may_end |= awaits_ending(program_, state);
        for (const StateIndex region :
             state.parallel ? program_.children(index) : std::vector<StateIndex>()) {
            if (program_.contains(region, position)) continue;
            const Activity& other = of_region(region);
            activity.code.assigned.insert(other.code.assigned.begin(), other.code.assigned.end());
            activity.code.effects.insert(other.code.effects.begin(), other.code.effects.end());
            std::ranges::copy(other.intruders, std::back_inserter(activity.intruders));
        }
    }
    // The immediate transitions inside a parallel state come before its own.
    for (StateIndex inner = position + 1; is_new && inner < program_.states[position].end; ++inner) {
        std::ranges::copy_if(
            program_.states[inner].transitions, std::back_inserter(activity.intruders),
            [&](TransitionIndex index) { return program_.transitions[index].trigger == Trigger::Immediate; });
    }
    return activity;
}

void Rehearsal::take(const Hop& hop) {
    const bool ticks = subject_->program.transitions[hop.transition].trigger == Trigger::When;
    const Surroundings::Activity& around = surroundings_->at(hop.from);
    if (ticks) begin_tick(hop);
    if (!ticks) choose_immediate(hop);
    require(hop.transition, hop.from, true);
    for (const TransitionIndex intruder : around.intruders) {
        if (with_rivals_) require(intruder, subject_->program.transitions[intruder].source, false);
    }
    move(hop);
    forget(around.code);
}

// An immediate transition that follows a `when` is taken in the same tick.
void Rehearsal::go_round(const std::vector<Hop>& cycle) {
    const auto ticks = [&](const Hop& hop) {
        return subject_->program.transitions[hop.transition].trigger == Trigger::When;
    };
    for (std::size_t i = 0; i < cycle.size(); ++i) {
        take(cycle[i]);
        if (ticks(cycle[(i + 1) % cycle.size()])) end_tick(cycle[i]);
    }
}

void Rehearsal::require(TransitionIndex index, StateIndex active, bool holds) {
    if (!subject_->live[index] || condition_ == Terms::no) return;
    Terms& terms = subject_->terms;
    const auto& guard = subject_->program.transitions[index].guard;
    const Term value = guard ? subject_->in_steady_game.value(*guard, {active}, memory_) : Terms::yes;
    condition_ = terms.both(condition_, holds ? value : terms.negation(value));
}

void Rehearsal::run(const runtime::Code& code, StateIndex active) {
    subject_->in_steady_game.run(code, {active}, memory_);
}

void Rehearsal::forget(const Footprint& code) {
    subject_->in_steady_game.forget(code, memory_);
}

void Rehearsal::set_clock(StateIndex state, Term seconds) {
    if (const auto clock = subject_->program.states[state].entered)
        memory_.stored[{Op::SecondsSince, *clock, 0}] = seconds;
}

void Rehearsal::stay_settled(StateIndex position) {
    if (!with_rivals_) return;
    for (const TransitionIndex index : transitions_around(subject_->program, position, Trigger::Immediate))
        require(index, position, false);
}

void Rehearsal::begin_tick(const Hop& hop) {
    const ProgramData& program = subject_->program;
    const std::vector<StateIndex> active = states_between(program, no_state, hop.from);
    for (const StateIndex state : active) {
        if (!program.states[state].entered) continue;
        const bool is_new = std::ranges::find(just_entered_, state) != just_entered_.end();
        set_clock(state, is_new ? subject_->terms.number(short_tick)
                                : subject_->in_steady_game.anything(Type::Float));
    }
    stay_settled(hop.from);
    for (const StateIndex state : with_rivals_ ? active : std::vector<StateIndex>()) {
        for (const TransitionIndex index : program.states[state].transitions) {
            const Transition& rival = program.transitions[index];
            if (index == hop.transition) return;
            if (rival.trigger == Trigger::Event || rival.trigger == Trigger::Immediate) continue;
            if (rival.routes[0].kind == Route::Kind::Stay) {
                Footprint code;
                code.add(program, rival);
                forget(code);
                continue;
            }
            // A longer timer does not run out at all, or only after the agent has flickered for a while.
            const auto bits =
                rival.timer ? subject_->terms.bits(subject_->in_steady_game.value(rival.timer->seconds, {}))
                            : std::optional<Bits>(0);
            if (bits && !(std::bit_cast<float>(*bits) > 4 * short_tick)) require(index, hop.from, false);
        }
    }
}

void Rehearsal::end_tick(const Hop& hop) {
    const ProgramData& program = subject_->program;
    const Surroundings::Activity& around = surroundings_->at(hop.to);
    forget(around.code);
    stay_settled(hop.to);
    for (const StateIndex state : states_between(program, no_state, hop.to))
        run(program.states[state].update, hop.to);
    forget(around.code);
    if (around.may_end || is_disturbed(hop)) condition_ = Terms::no;
}

// Whether the code may despawn the agent, or give it an event that these states listen for.
bool Rehearsal::is_disturbed(const Hop& hop) const {
    using Kind = runtime::Effect::Kind;
    const ProgramData& program = subject_->program;
    return std::ranges::any_of(memory_.effects, [&](std::uint32_t index) {
        const runtime::Effect& effect = program.effects[index];
        const bool to_itself =
            effect.kind == Kind::Raise ||
            (effect.is_message() && (effect.behavior.empty() || program.is_a(effect.behavior)));
        const auto event = to_itself ? program.match_event(effect.event.name) : std::nullopt;
        const auto listens = [&](TransitionIndex handler) {
            return std::ranges::binary_search(program.transitions[handler].events, *event);
        };
        return effect.kind == Kind::Despawn ||
               (event && std::ranges::any_of(transitions_around(program, hop.to, Trigger::Event), listens));
    });
}

void Rehearsal::choose_immediate(const Hop& hop) {
    if (!with_rivals_) return;
    const ProgramData& program = subject_->program;
    const Transition& own = program.transitions[hop.transition];
    for (const TransitionIndex index : transitions_around(program, hop.from, Trigger::Immediate)) {
        const Transition& rival = program.transitions[index];
        const bool comes_first = rival.force != own.force                  ? rival.force
                                 : own.force || rival.source == own.source ? index < hop.transition
                                                                           : rival.source > own.source;
        if (comes_first) require(index, hop.from, false);
    }
}

void Rehearsal::move(const Hop& hop) {
    const ProgramData& program = subject_->program;
    const Transition& transition = program.transitions[hop.transition];
    const Route& route = transition.routes[0];
    just_entered_.clear();
    if (route.kind == Route::Kind::Stay) return run(transition.actions, hop.from);

    std::vector<StateIndex> left = states_between(program, route.domain, hop.from);
    if (route.kind == Route::Kind::Push) suspended_ = left;
    if (route.kind == Route::Kind::To) left.insert(left.begin(), suspended_.begin(), suspended_.end());
    if (route.kind != Route::Kind::Push) suspended_.clear();
    std::ranges::reverse(left);
    for (const StateIndex state : left)
        run(route.kind == Route::Kind::Push ? program.states[state].suspend : program.states[state].exit);
    run(transition.actions);
    for (const StateIndex state : states_between(program, route.domain, hop.to)) {
        const bool resumes = route.kind == Route::Kind::Pop;
        set_clock(state,
                  resumes ? subject_->in_steady_game.anything(Type::Float) : subject_->terms.number(0));
        run(resumes ? program.states[state].resume : program.states[state].enter);
        if (!resumes) just_entered_.push_back(state);
        if (std::ranges::find(hop.followed, state) != hop.followed.end())
            run(program.states[state].initial_actions);
    }
}

}  // namespace formic::analysis
