#include "runtime/interpret/stepper.hpp"

#include <algorithm>

namespace formic::runtime {
namespace {

using Leaving = Configuration::Leaving;

// A verdict on a route for one row is one of these, or the state that `back` leads to.
constexpr std::uint32_t clear = no_state;
constexpr std::uint32_t held_up = 1U << 16U;
constexpr std::uint32_t restart = held_up + 1;
constexpr std::uint32_t stack_fault = held_up + 2;

bool is_certain(const LinkedRoute& route) {
    return !route.may_wait && (route.kind == Route::Kind::To || route.kind == Route::Kind::Stay);
}

}  // namespace

bool Stepper::try_reserve(std::uint32_t rows) {
    const std::size_t places = std::size_t{rows} * evaluator_.slots().region_count();
    if (!intact_.try_reserve(places) || !changed_.try_reserve(places + 1)) return false;
    std::fill_n(intact_.data(), places, unchanged);
    stride_ = rows;
    return true;
}

inline void Stepper::note_taken(const LinkedRoute& route, Rows rows) {
    Buffer<std::uint32_t>& taken = evaluator_.block().taken;
    if (!taken.empty()) [[unlikely]]
        taken[route.number] += static_cast<std::uint32_t>(rows.size());
    for (Observer* const watcher : evaluator_.watchers()) watcher->route_taken(route, rows);
}

void Stepper::take(const LinkedRoute& route, Rows rows) {
    Move move{&route};
    const LinkedTransition& transition = *route.transition;
    if (route.kind != Route::Kind::To || route.may_wait || transition.cooldown != nullptr ||
        may_read_time(transition) || evaluator_.environment().context.tracing)
        return take({&move, 1}, rows);
    // What `perform` comes to for the commonest transition.
    note_taken(route, rows);
    note_change(route.domain, states_[route.domain].depth, rows);
    leave(move, rows);
    evaluator_.run(transition.actions, rows);
    enter(move, rows);
}

void Stepper::decide(std::span<Move> moves, std::size_t next, Keeping keeping, Rows rows) {
    while (next < moves.size() && is_certain(*moves[next].route)) ++next;
    if (next == moves.size()) {
        if (keeping.waiting != nullptr)
            keep_event(keeping.waiting, keeping.is_shared || !moves.empty(), rows);
        return perform(moves, rows);
    }
    const LinkedRoute& route = *moves[next].route;
    const LinkedTransition& transition = *route.transition;
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return verdict(route, row); },
        [&](std::uint32_t found, Rows part) {
            if (found == stack_fault) {
                const FaultKind kind =
                    route.kind == Route::Kind::Push ? FaultKind::StackOverflow : FaultKind::NothingPushed;
                for (const Row row : part) refuse(transition, kind, row);
            } else if (found == held_up) {
                const Arena::Scope scope(evaluator_.arena());
                const std::span others(evaluator_.arena().take<Move>(moves.size()), moves.size() - 1);
                std::remove_copy_if(moves.begin(), moves.end(), others.begin(),
                                    [&](const Move& move) { return move.route == &route; });
                const Waiting more{&transition, keeping.waiting};
                decide(others, next, {&more, keeping.is_shared}, part);
            } else {
                moves[next] = {&route, static_cast<StateIndex>(found), found == restart};
                decide(moves, next + 1, keeping, part);
            }
        });
}

std::uint32_t Stepper::verdict(const LinkedRoute& route, Row row) const {
    if (is_held_up(route, row)) return held_up;
    switch (route.kind) {
    case Route::Kind::Back: return configuration_.previous_child(route.domain, row);
    case Route::Kind::Push:
        if (!route.recursive && configuration_.is_active(route.targets[0], row)) return restart;
        return configuration_.stack_depth(route.domain, row) < evaluator_.environment().program.stack_limit
                   ? clear
                   : stack_fault;
    case Route::Kind::Pop:
        return configuration_.is_active(route.domain, row) &&
                       configuration_.stack_depth(route.domain, row) > 0
                   ? clear
                   : stack_fault;
    default: return clear;
    }
}

bool Stepper::would_fault(const LinkedRoute& route, Row row) const {
    return (route.kind == Route::Kind::Push || route.kind == Route::Kind::Pop) &&
           verdict(route, row) == stack_fault;
}

void Stepper::refuse(const LinkedTransition& transition, FaultKind kind, Row row) {
    evaluator_.fault(row, kind, transition.state, transition.source->where);
    if (transition.trigger == Transition::Trigger::Event) evaluator_.mailroom().put_back_ending(row);
}

void Stepper::keep_event(const Waiting* waiting, bool taken, Rows rows) {
    if (waiting->next != nullptr) keep_event(waiting->next, taken, rows);
    if (waiting->next != nullptr && !taken) return;  // One copy serves them all.
    Mailroom& mailroom = evaluator_.mailroom();
    for (const Row row : rows) {
        const Reach reach = mailroom.event(row).reach;
        mailroom.keep(row, taken ? Reach{waiting->transition->state} : Reach{reach.state, reach.is_region});
    }
}

void Stepper::perform(std::span<Move> moves, Rows rows) {
    const Arena::Scope scope(evaluator_.arena());
    std::span<Move> by_domain = moves;
    if (moves.size() > 1) {
        by_domain = {evaluator_.arena().take<Move>(moves.size()), moves.size()};
        std::copy(moves.begin(), moves.end(), by_domain.begin());
        std::sort(by_domain.begin(), by_domain.end(),
                  [](const Move& a, const Move& b) { return a.route->domain < b.route->domain; });
    }
    while (!by_domain.empty() && by_domain[0].route->kind == Route::Kind::Stay)
        by_domain = by_domain.subspan(1);

    Block& block = evaluator_.block();
    const bool tracing = evaluator_.environment().context.tracing;
    for (const Move& move : moves) {
        note_taken(*move.route, rows);
        if (tracing && move.route->kind == Route::Kind::Stay)
            trace(*move.route->transition->source, move.route->transition->state, rows);
        if (const LinkedTimer* cooldown = move.route->transition->cooldown) evaluator_.arm(*cooldown, rows);
    }
    std::size_t traced = block.trace.size();
    for (const Move& move : by_domain) {
        note_change(move.route->domain, states_[move.route->domain].depth, rows);
        if (tracing) trace(*move.route->transition->source, move.route->domain, rows);
    }
    leave_all(moves, by_domain, rows);
    for (const Move& move : moves) evaluator_.run(move.route->transition->actions, rows);
    for (const Move& move : by_domain) {
        enter(move, rows);
        if (!tracing) continue;
        for (const Row row : rows)
            block.trace[traced++].to = evaluator_.region(states_[move.route->domain].region)[row];
    }
}

bool Stepper::may_read_time(const LinkedTransition& transition) const {
    return !transition.actions.empty() && states_[transition.state].entered;
}

// Siblings share their clocks, so unwinding a stack overwrites the `time_in_state` that a `do` may yet read.
void Stepper::leave_all(std::span<const Move> moves, std::span<const Move> by_domain, Rows rows) {
    while (!moves.empty() && !may_read_time(*moves[0].route->transition)) moves = moves.subspan(1);
    if (moves.empty()) {
        for (std::size_t i = by_domain.size(); i-- > 0;) leave(by_domain[i], rows);
        return;
    }
    Flicks* const entered = evaluator_.column<Flicks>(*states_[moves[0].route->transition->state].entered);
    Flicks* const saved = evaluator_.arena().take<Flicks>(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) saved[i] = entered[rows[i]];
    leave_all(moves.subspan(1), by_domain, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) entered[rows[i]] = saved[i];
}

inline void Stepper::leave(const Move& move, Rows rows) {
    const LinkedRoute& route = *move.route;
    if (route.kind == Route::Kind::Push && !move.restarts) {
        configuration_.push(route.domain, rows);
    } else {
        const StateIndex source = route.transition->state;
        const bool inside = route.domain < source && source < states_[route.domain].end;
        configuration_.leave_inside(route.domain, inside ? source : route.domain, rows, Leaving::Exit);
        const bool leaves_stack = route.kind == Route::Kind::Back
                                      ? move.back_to != source
                                      : route.kind == Route::Kind::To && !route.keeps_stack;
        if (leaves_stack) configuration_.unwind(route.domain, route.domain, rows, Leaving::Exit);
    }
    configuration_.show_inside_left(route.domain, rows);
}

inline void Stepper::enter(const Move& move, Rows rows) {
    const LinkedRoute& route = *move.route;
    if (route.kind == Route::Kind::Pop) return configuration_.pop(route.domain, rows);
    configuration_.enter_inside(
        route.domain, route.kind == Route::Kind::Back ? std::span(&move.back_to, 1) : route.targets, rows);
}

void Stepper::note_deferred(StateIndex state, Rows rows) {
    const bool tracing = evaluator_.environment().context.tracing;
    if (rows.empty() || (!tracing && evaluator_.watchers().empty())) return;
    const std::uint32_t event = evaluator_.mailroom().key(rows[0]) - first_event_key;
    const Transition& deferral = *std::ranges::find_if(
        evaluator_.environment().program.states[state].deferrals,
        [&](const Transition& entry) { return std::ranges::binary_search(entry.events, event); });
    if (tracing) trace(deferral, state, rows);
    for (Observer* const watcher : evaluator_.watchers()) watcher->event_deferred(deferral, rows);
}

void Stepper::trace(const Transition& transition, StateIndex state, Rows rows) {
    Buffer<TraceRecord>& records = evaluator_.block().trace;
    const StateIndex* const innermost = evaluator_.region(states_[state].region);
    for (const Row row : rows)
        records.push_back(
            {static_cast<std::uint32_t>(records.size()), row, innermost[row], innermost[row], &transition});
}

void Stepper::note_change_of_region(StateIndex head, Rows rows) {
    note_change(head, 0, rows);
}

inline void Stepper::note_change(StateIndex domain, std::uint8_t intact_depth, Rows rows) {
    Block& block = evaluator_.block();
    block.regrouped = false;
    block.transitions += intact_depth > 0 ? rows.size() : 0;
    const auto mark = [&](std::uint32_t region, std::uint8_t depth) {
        std::uint8_t* const intact = intact_.data();
        const std::size_t first = place(region, 0);
        std::uint32_t* next = changed_.end();
        for (const Row row : rows) {
            const std::uint8_t before = intact[first + row];
            *next = static_cast<std::uint32_t>(first + row);
            next += before == unchanged ? 1 : 0;
            intact[first + row] = std::min(before, depth);
        }
        changed_.resize(static_cast<std::size_t>(next - changed_.begin()));
    };
    mark(states_[domain].region, intact_depth);
    if (evaluator_.slots().region_count() == 1) return;
    const State& state = evaluator_.environment().program.states[domain];
    for (std::uint32_t region = state.inside.regions; region < state.inside_end.regions; ++region)
        mark(region, 0);
}

void Stepper::unmark_changed(const LinkedStateGroup& state_group, std::span<std::uint64_t> mask) const {
    const std::size_t first = place(state_group.region, 0);
    for (const std::uint32_t at : changed_) {
        const std::size_t row = at - first;
        if (row < stride_ && intact_[at] < state_group.depth)
            mask[row / mask_bits] &= ~(std::uint64_t{1} << row % mask_bits);
    }
}

}  // namespace formic::runtime
