#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/interpret/dispatcher.hpp"

namespace formic::runtime {

/// Fires an `every` once for each period that has passed. Beats that a tick has no room for stay owed.
class Beats {
public:
    Beats(Evaluator& evaluator, Configuration& configuration, Stepper& stepper, Dispatcher& dispatcher)
        : evaluator_(evaluator),
          configuration_(configuration),
          stepper_(stepper),
          dispatcher_(dispatcher),
          linked_(evaluator.environment().linked) {}

    /// The beats that are due. With `ends`, only those before the time that it has for the row.
    void beat(const LinkedTransition& every, Rows rows, const Flicks* ends);
    /// The beats with no target, in and inside the state of an `after`, that were due before it. Gives the
    /// rows in which the `after` may still be tested.
    Rows beat_ahead_of(const LinkedTransition& after, Rows rows);

private:
    // A tiny period must not hang a tick.
    static constexpr Flicks shortest_usual_period = flicks_per_second / 100'000;
    static constexpr std::uint32_t most_tiny_beats = 1'000;
    static constexpr std::uint32_t most_beats = 1'000'000;

    // In place of a route.
    static constexpr std::uint32_t not_enabled = ~0U;
    static constexpr std::uint32_t held_up = ~1U;

    /// One row's present beat.
    struct Beat {
        Flicks due;
        std::uint32_t route;
        std::uint32_t most;  ///< How many the tick may have, going by this one's period.
    };

    /// Moves the deadline on by a period.
    void spend(const LinkedTransition& every, Rows rows, Beat* beats);
    void take(const LinkedRoute& route, Rows rows, const Beat* beats);
    [[nodiscard]] Flicks* deadlines(const LinkedTransition& transition) const {
        return evaluator_.column<Flicks>(transition.timer->deadline);
    }

    Evaluator& evaluator_;
    Configuration& configuration_;
    Stepper& stepper_;
    Dispatcher& dispatcher_;
    const LinkedProgram& linked_;
};

inline void Beats::beat(const LinkedTransition& every, Rows rows, const Flicks* ends) {
    const Arena::Scope scope(evaluator_.arena());
    const Holds* const holds = evaluator_.holds();
    const auto is_due = [&](Row row) {
        return holds[row] == 0 && configuration_.is_active(every.state, row) &&
               deadlines(every)[row] < (ends != nullptr ? ends[row] : evaluator_.now() + 1);
    };
    Beat* const beats = evaluator_.arena().take<Beat>(evaluator_.rows());
    RowList due(evaluator_.arena(), rows);
    due.keep_if(is_due);
    for (std::uint32_t count = 1; !due.empty(); ++count) {
        const Arena::Scope inner(evaluator_.arena());
        for (const Row row : due.rows()) beats[row].route = not_enabled;
        stepper_.for_each_route(every, due, [&](const LinkedRoute& route, Rows enabled) {
            const auto index = static_cast<std::uint32_t>(&route - every.routes.data());
            for (const Row row : enabled)
                beats[row].route = stepper_.is_held_up(route, row) ? held_up : index;
        });
        due.keep_if([&](Row row) { return beats[row].route != held_up; });
        // A beat whose test or stack faults the agent stays owed.
        spend(every,
              evaluator_.filter(due,
                                [&](Row row) {
                                    return beats[row].route == not_enabled
                                               ? holds[row] == 0
                                               : !stepper_.would_fault(every.routes[beats[row].route], row);
                                }),
              beats);
        split_by(
            evaluator_.arena(), due, [&](Row row) { return beats[row].route; },
            [&](std::uint32_t index, Rows part) {
                if (index != not_enabled) take(every.routes[index], part, beats);
            });
        // Catching up must leave the block room for the effects of the rest of its tick.
        if (count >= most_tiny_beats && evaluator_.block().outbox_order.size() >= shared_effect_room / 2)
            return;
        due.keep_if([&](Row row) { return is_due(row) && count < beats[row].most; });
    }
}

inline void Beats::spend(const LinkedTransition& every, Rows rows, Beat* beats) {
    if (rows.empty()) return;
    const Flicks* periods = evaluator_.durations(*every.timer, rows);
    for (const Row row : rows) {
        const Flicks period = *periods++;
        Flicks& deadline = deadlines(every)[row];
        beats[row].due = deadline;
        beats[row].most = period == 0 ? 1 : period < shortest_usual_period ? most_tiny_beats : most_beats;
        deadline = period == 0 ? evaluator_.now() + 1 : deadline + period;
    }
}

inline void Beats::take(const LinkedRoute& route, Rows rows, const Beat* beats) {
    const LinkedTransition& every = *route.transition;
    stepper_.take(route, rows);
    // A beat that enters its own state again has set the timer anew, which counts from when it was due.
    if ((route.kind == Route::Kind::To || route.kind == Route::Kind::Back) && route.domain < every.state &&
        every.state < linked_.states[route.domain].end) {
        const Flicks now = evaluator_.now();
        for (const Row row : rows) {
            Flicks& deadline = deadlines(every)[row];
            if (configuration_.is_active(every.state, row) && deadline > now)
                deadline -= now - beats[row].due;
        }
    }
    dispatcher_.settle(rows);
}

inline Rows Beats::beat_ahead_of(const LinkedTransition& after, Rows rows) {
    const auto first_in = [&](StateIndex state) {
        return std::ranges::lower_bound(linked_.staying_beats, state, {}, &LinkedTransition::state);
    };
    const std::span inside(first_in(after.state), first_in(linked_.states[after.state].end));
    if (inside.empty()) return rows;
    // A copy, since a beat may lead to a state that uses the same clock.
    auto* const ends = evaluator_.arena().take<Flicks>(evaluator_.rows());
    for (const Row row : rows) ends[row] = deadlines(after)[row];
    for (const LinkedTransition* every : inside) {
        const Arena::Scope scope(evaluator_.arena());
        beat(*every, stepper_.unchanged_rows(linked_.states[every->state].region, rows), ends);
    }
    return stepper_.unchanged_rows(linked_.states[after.state].region, rows);
}

}  // namespace formic::runtime
