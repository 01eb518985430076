#include "runtime/interpret/dispatcher.hpp"

#include <algorithm>

namespace formic::runtime {
namespace {

// A long wait for an uninterruptible state must not look like an endless loop when it ends.
constexpr std::uint64_t steps_for_each_kept_event = 16;

}  // namespace

bool Dispatcher::try_reserve(std::uint32_t rows) {
    if (!linked_.reacts) return true;
    const std::size_t marks = std::size_t{rows} * (evaluator_.slots().region_count() + 1);
    if (!chosen_.try_reserve(rows) || !marks_.try_reserve(marks)) return false;
    const std::uint32_t backlogs = evaluator_.mailroom().can_keep() ? rows : 0;
    if (!backlogs_.try_reserve(backlogs)) return false;
    backlogs_.resize(backlogs);
    chosen_.resize(rows);
    std::fill_n(marks_.data(), marks, 0);
    return true;
}

void Dispatcher::handle_messages() {
    Mailroom& mailroom = evaluator_.mailroom();
    const Arena::Scope scope(evaluator_.arena());
    const std::span mask = evaluator_.empty_mask();
    mailroom.sort_inbox(mask.data());
    Selection receivers = evaluator_.selection_of(mask);
    RowList rows(evaluator_.arena(), evaluator_.list(receivers));
    for (;;) {
        rows.keep_if([&](Row row) {
            if (evaluator_.block().held > 0 && evaluator_.holds()[row] != 0)
                mailroom.refuse_messages(row, evaluator_.agent(row));
            return mailroom.open_message(row);
        });
        if (rows.empty()) return;
        handle_open_events(rows);
        run_to_completion(rows);
    }
}

void Dispatcher::run_to_completion(Rows rows) {
    Mailroom& mailroom = evaluator_.mailroom();
    const Holds* const holds = evaluator_.holds();
    if (linked_.has_immediates || mailroom.any_waiting()) {
        const Arena::Scope scope(evaluator_.arena());
        RowList unsettled(evaluator_.arena(), rows);
        if (!backlogs_.empty()) {
            for (const Row row : rows) backlogs_[row] = mailroom.backlog(row);
        }
        for (; !unsettled.empty(); ++steps_) {
            unsettled.keep_if([&](Row row) { return (holds[row] & hold::stopped) == 0; });
            take_step(unsettled);
        }
        steps_ = 0;
    }
    if (!evaluator_.block().faults.empty()) configuration_.hold_endings_of_faulted(rows);
    for (const Row row : rows) mailroom.close(row);
    if (!linked_.can_finish) return;
    for (const Row row : rows) {
        const State& state = evaluator_.environment().program.states[evaluator_.region(0)[row]];
        if (state.parent == root_state && state.ending != Ending::None) evaluator_.hold(row, hold::finished);
    }
}

// Keeps the rows that had a step to take.
void Dispatcher::take_step(RowList& rows) {
    const Arena::Scope scope(evaluator_.arena());
    const bool immediates = linked_.has_immediates;
    if (immediates) offer(immediate_key, {}, rows);
    Row* const opened = evaluator_.arena().take<Row>(rows.rows().size());
    std::size_t count = 0;
    rows.keep_if([&](Row row) {
        if (immediates && chosen_[row] != 0) return true;
        if (!evaluator_.mailroom().open_waiting(row)) return false;
        opened[count++] = row;
        return true;
    });
    handle_open_events({opened, count});
}

void Dispatcher::handle_open_events(Rows rows) {
    const Mailroom& mailroom = evaluator_.mailroom();
    split_by(
        evaluator_.arena(), rows,
        [&](Row row) { return Word{mailroom.event(row).reach.state} << 16U | mailroom.key(row); },
        [&](std::uint32_t both, Rows part) {
            const auto key = static_cast<EventKey>(both);
            const auto state = static_cast<StateIndex>(both >> 16U);
            if (state == no_state) return offer(key, {}, part);
            split_by(
                evaluator_.arena(), part, [&](Row row) { return mailroom.event(row).reach.is_region; },
                [&](bool is_region, Rows alike) {
                    offer(key, {state, is_region}, alike);
                });
        });
}

void Dispatcher::offer(EventKey key, Reach reach, Rows rows) {
    const Arena::Scope scope(evaluator_.arena());
    choices_.clear();
    choices_.push_back({});
    for (const Row row : rows) chosen_[row] = 0;
    outermost_ = std::max(reach.state, root_state);
    if (reach.state == no_state) {
        choose_in_region(root_state, key, rows);
    } else {
        const Rows active =
            evaluator_.filter(rows, [&](Row row) { return configuration_.is_active(reach.state, row); });
        if (reach.is_region) {
            choose_in_region(reach.state, key, active);
        } else {
            ask(reach.state, key, false, ask(reach.state, key, true, active));
        }
    }
    if (choices_.size() == 1) return;
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return chosen_[row]; },
        [&](std::uint32_t choice, Rows part) { take_choice(choice, part); });
}

void Dispatcher::choose_in_region(StateIndex head, EventKey key, Rows rows) {
    const std::uint32_t region = linked_.states[head].region;
    const StateIndex* const innermost = evaluator_.region(region);
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return innermost[row]; },
        [&](StateIndex index, Rows part) {
            if (index == no_state) return;  // A machine that its tree is not running.
            const Arena::Scope scope(evaluator_.arena());
            const LinkedState& state = linked_.states[index];
            if (linked_.has_forced_handlers) part = ask_forced(head, index, key, part);
            if (!state.parallel) return ask_outward(index, key, part);
            for (const Row row : part) marks(region)[row] = 0;
            for (StateIndex child = index + 1; child < state.end; child = linked_.states[child].end) {
                if (linked_.states[child].region != region) choose_in_region(child, key, part);
            }
            if (state.tree != nullptr) ask_outward(index, key, without_machines(index, part));
        });
}

Rows Dispatcher::without_machines(StateIndex state, Rows rows) {
    for (StateIndex child = state + 1; child < linked_.states[state].end; child = linked_.states[child].end)
        rows = evaluator_.filter(rows, [&](Row row) { return !configuration_.is_active(child, row); });
    return rows;
}

Rows Dispatcher::ask_forced(StateIndex head, StateIndex state, EventKey key, Rows rows) {
    if (state != head) rows = ask_forced(head, linked_.states[state].parent, key, rows);
    return ask(state, key, true, rows);
}

void Dispatcher::ask_outward(StateIndex leaf, EventKey key, Rows rows) {
    for (StateIndex index = leaf; index >= outermost_ && !rows.empty();
         index = linked_.states[index].parent) {
        const LinkedState& state = linked_.states[index];
        if (state.parallel) {
            std::uint8_t* const asked = marks(state.region);
            rows = evaluator_.filter(rows, [&](Row row) { return std::exchange(asked[row], 1) == 0; });
        }
        if (!state.handlers.empty()) rows = ask(index, key, false, rows);
        if (state.deferral != nullptr && key >= first_event_key &&
            evaluator_.environment().program.states[index].defers(key - first_event_key))
            return choose(*state.deferral, rows);
    }
}

Rows Dispatcher::ask(StateIndex state, EventKey key, bool forced, Rows rows) {
    std::uint8_t* const answered = marks(evaluator_.slots().region_count());
    for (const Handler& handler : linked_.states[state].handlers_of(key)) {
        if (handler.force != forced || rows.empty()) continue;
        if (passes_events_on_ && handler.transition->source->passes_on) {
            rows = take_in_passing(handler, rows);
            continue;
        }
        std::size_t answers = 0;
        {
            const Arena::Scope scope(evaluator_.arena());
            stepper_.for_each_route(*handler.transition, rows, [&](const LinkedRoute& route, Rows enabled) {
                if (key == immediate_key && route.may_wait)
                    enabled =
                        evaluator_.filter(enabled, [&](Row row) { return !stepper_.is_held_up(route, row); });
                choose(route, enabled);
                answers += enabled.size();
                for (const Row row : enabled) answered[row] = 1;
            });
        }
        if (answers > 0)
            rows = evaluator_.filter(rows, [&](Row row) { return std::exchange(answered[row], 0) == 0; });
    }
    return rows;
}

Rows Dispatcher::take_in_passing(const Handler& handler, Rows rows) {
    const LinkedTransition& transition = *handler.transition;
    std::uint8_t* const answered = marks(evaluator_.slots().region_count());
    bool any_answered = false;
    {
        const Arena::Scope scope(evaluator_.arena());
        const Rows fresh = evaluator_.filter(rows, [&](Row row) { return is_news_to(handler, row); });
        if (fresh.empty()) return rows;
        stepper_.for_each_route(transition, fresh, [&](const LinkedRoute& route, Rows enabled) {
            if (steps_ >= most_settling_steps) {
                // Past the limit it is chosen like any other, so that the whole step is refused.
                const Rows late = evaluator_.filter(enabled, [&](Row row) { return !may_take_step(row); });
                choose(route, late);
                for (const Row row : late) answered[row] = 1;
                any_answered = !late.empty();
                enabled = evaluator_.filter(enabled, [&](Row row) { return may_take_step(row); });
            }
            if (linked_.defers) {
                for (const Row row : enabled) evaluator_.mailroom().note_passed(row, handler.passing);
            }
            if (!enabled.empty()) stepper_.take(route, enabled);
        });
    }
    if (!any_answered) return rows;
    return evaluator_.filter(rows, [&](Row row) { return std::exchange(answered[row], 0) == 0; });
}

bool Dispatcher::is_news_to(const Handler& handler, Row row) const {
    const Mailroom& mailroom = evaluator_.mailroom();
    return !mailroom.is_released(row) ||
           (mailroom.event(row).reach.is_deferred && !mailroom.has_passed(row, handler.passing));
}

void Dispatcher::choose(const LinkedRoute& route, Rows rows) {
    std::uint32_t from = ~0U;
    std::uint32_t to = 0;
    for (const Row row : rows) {
        if (chosen_[row] != from) {
            from = chosen_[row];
            to = choices_[from].first_later;
            while (to != 0 && choices_[to].route != &route) to = choices_[to].next_sibling;
        }
        if (to == 0) {
            to = static_cast<std::uint32_t>(choices_.size());
            choices_.push_back({&route, from, 0, std::exchange(choices_[from].first_later, to)});
        }
        chosen_[row] = to;
    }
}

void Dispatcher::take_choice(std::uint32_t choice, Rows rows) {
    if (choice == 0) return;
    const Arena::Scope scope(evaluator_.arena());
    const std::size_t most = evaluator_.slots().region_count();  // Each chooses one route at most.
    Move* const end = evaluator_.arena().take<Move>(most) + most;
    Move* first = end;
    const std::span deferrals(evaluator_.arena().take<Move>(linked_.defers ? most : 0),
                              linked_.defers ? most : 0);
    std::size_t deferring = 0;
    for (; choice != 0; choice = choices_[choice].earlier) {
        const LinkedRoute* const route = choices_[choice].route;
        (route->defers ? deferrals[deferring++] : *--first) = {route};
    }
    // Like a handler, a state that defers the event hides it from those around it.
    const auto is_hidden = [&](const Move& move) {
        const LinkedTransition& outer = *move.route->transition;
        return !outer.force && std::ranges::any_of(deferrals.first(deferring), [&](const Move& deferral) {
            return evaluator_.environment().program.contains(outer.state, deferral.route->transition->state);
        });
    };
    const std::span<Move> moves =
        without_conflicts({first, deferring > 0 ? std::remove_if(first, end, is_hidden) : end});
    if (steps_ >= most_settling_steps && !moves.empty())
        rows = within_step_limit(*moves[0].route->transition, rows);
    const bool is_deferred = deferring > 0 && defer(deferrals.first(deferring), moves, rows);
    if (!rows.empty() && !moves.empty()) stepper_.take(moves, rows, is_deferred);
}

bool Dispatcher::defer(std::span<const Move> deferrals, std::span<const Move> moves, Rows rows) {
    Mailroom& mailroom = evaluator_.mailroom();
    if (moves.empty()) {
        for (const Row row : rows) {
            const Reach reach = mailroom.event(row).reach;
            mailroom.keep(row, {reach.state, reach.is_region, true});
        }
        for (const Move& deferral : deferrals)
            stepper_.note_deferred(deferral.route->transition->state, rows);
        return true;
    }
    // Others take the event now, so it is kept for the regions of the states that defer it, and for no
    // others.
    const ProgramData& program = evaluator_.environment().program;
    bool is_kept = false;
    for (const Move& deferral : deferrals) {
        StateIndex head = deferral.route->transition->state;
        while (head != root_state && !linked_.states[linked_.states[head].parent].parallel)
            head = linked_.states[head].parent;
        const auto takes_its_place = [&](const Move& move) {
            return program.contains(head, move.route->transition->state) ||
                   program.contains(move.route->domain, head);
        };
        const auto lies_around = [&](const Move& other) {
            return &other != &deferral && program.contains(other.route->transition->state, head) &&
                   std::ranges::none_of(moves, [&](const Move& move) {
                       return program.contains(other.route->transition->state, move.route->transition->state);
                   });
        };
        if (std::ranges::any_of(moves, takes_its_place) || std::ranges::any_of(deferrals, lies_around))
            continue;
        for (const Row row : rows) mailroom.keep(row, {head, true, true});
        stepper_.note_deferred(deferral.route->transition->state, rows);
        is_kept = true;
    }
    return is_kept;
}

bool Dispatcher::may_take_step(Row row) const {
    const std::uint32_t backlog = backlogs_.empty() ? 0 : backlogs_[row];
    return steps_ < most_settling_steps + steps_for_each_kept_event * backlog;
}

Rows Dispatcher::within_step_limit(const LinkedTransition& transition, Rows rows) {
    return evaluator_.filter(rows, [&](Row row) {
        if (may_take_step(row)) return true;
        stepper_.refuse(transition, FaultKind::Unsettled, row);
        return false;
    });
}

std::span<Move> Dispatcher::without_conflicts(std::span<Move> moves) const {
    if (moves.size() <= 1) return moves;
    const auto contains = [&](StateIndex outer, StateIndex inner) {
        return outer <= inner && inner < linked_.states[outer].end;
    };
    // An uninterruptible state must not lose its own way out to a transition that would only wait for it.
    const auto rank = [&](const LinkedTransition& transition) {
        std::size_t uninterruptible = 0;
        for (StateIndex index = transition.state; index > root_state; index = linked_.states[index].parent)
            uninterruptible += evaluator_.environment().program.states[index].interruptible ? 0 : 1;
        return transition.force ? max_states : uninterruptible;
    };
    auto end = moves.begin();
    for (const Move move : moves) {
        const auto conflicts = [&](const Move& other) {
            return contains(move.route->domain, other.route->domain) ||
                   contains(other.route->domain, move.route->domain);
        };
        const auto wins_over_it = [&](const Move& other) {
            const LinkedTransition& later = *move.route->transition;
            const LinkedTransition& earlier = *other.route->transition;
            return conflicts(other) && (rank(earlier) != rank(later) ? rank(earlier) > rank(later)
                                                                     : !contains(earlier.state, later.state));
        };
        if (std::any_of(moves.begin(), end, wins_over_it)) continue;
        end = std::remove_if(moves.begin(), end, conflicts);
        *end++ = move;
    }
    return {moves.begin(), end};
}

}  // namespace formic::runtime
