#include "runtime/machine.hpp"

#include <algorithm>

namespace formic::runtime {
namespace {

using Trigger = Transition::Trigger;
using Leaving = Configuration::Leaving;

bool has_target(const LinkedRoute& route) {
    return route.kind != Route::Kind::Stay;
}

Flicks next_beat(Flicks due, Flicks period, Flicks now, bool skipping) {
    if (period == 0) return now + 1;
    return due + period * (skipping ? (now - due) / period + 1 : 1);
}

}  // namespace

Machine::Machine(const Environment& environment)
    : linked_(environment.linked),
      evaluator_(environment),
      cursors_(environment.allocator),
      small_duties_(environment.allocator),
      due_(environment.allocator) {}

bool Machine::try_reserve(std::uint32_t rows) {
    return evaluator_.try_reserve(rows) && stepper_.try_reserve(rows) && dispatcher_.try_reserve(rows) &&
           trees_.try_reserve(rows) && small_duties_.try_reserve(rows) &&
           due_.try_reserve(rows / mask_bits) &&
           cursors_.try_reserve(linked_.duties.size() + evaluator_.slots().region_count());
}

void Machine::tick(Block& block, std::uint32_t following_row) {
    evaluator_.open(block);
    Witness* const witness = evaluator_.witness();
    if (witness != nullptr) [[unlikely]]
        witness->begin_tick(block);
    if (!block.swept) evaluator_.warm_columns();
    evaluator_.lookahead().begin(block.first_row, following_row);
    if (!block.inbox.empty()) dispatcher_.handle_messages();
    if (linked_.has_immediates) settle_immediates();
    regroup();
    test_conditions();
    regroup();
    update();
    stepper_.forget_changes();
    block.sort_outbox();
    if (witness != nullptr) [[unlikely]]
        witness->end_tick(block);
}

void Machine::start(Block& block, Rows rows) {
    evaluator_.open(block);
    block.regrouped = false;
    configuration_.start(rows);
    dispatcher_.settle(rows);
    stepper_.forget_changes();
}

void Machine::arrive(Block& block, std::span<const Arrival> arrivals, Rows rows) {
    evaluator_.open(block);
    block.regrouped = false;
    for (const Arrival& arrival : arrivals) configuration_.arrive(arrival, rows);
    dispatcher_.settle(rows);
    stepper_.forget_changes();
}

void Machine::stop(Block& block, Rows rows) {
    evaluator_.open(block);
    block.regrouped = false;
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return (evaluator_.holds()[row] & hold::faulted) != 0; },
        [&](bool faulted, Rows part) {
            configuration_.stop(part, faulted ? Leaving::Abandon : Leaving::Exit);
        });
    if (!linked_.reacts) return;
    for (const Row row : rows) {
        evaluator_.mailroom().close(row);
        evaluator_.mailroom().forget_kept(row);
    }
}

// Each step of a tick starts from the states as they then are.
void Machine::regroup() {
    stepper_.forget_changes();
    copied_region_ = -1;
    Block& block = evaluator_.block();
    if (!block.regrouped) block.regroup(linked_, evaluator_.environment().storage, cursors_.data());
}

inline Selection Machine::rows_in(const Group& group) {
    const LinkedDuty& duty = linked_.duties[group.duty];
    const ColumnSlots& slots = evaluator_.slots();
    if (!evaluator_.block().swept)
        return Rows(evaluator_.column<Row>(slots.grouped + duty.region) + group.first, group.count);
    if (linked_.duties.size() > UINT8_MAX)
        return evaluator_.mask_states(slots.duties + duty.region, group.duty, duty.end - 1);
    // Like a list, the copy still has the rows that have left the duty in this step.
    const KernelSet& kernels = evaluator_.environment().kernels;
    const std::uint32_t rows = evaluator_.rows();
    if (std::exchange(copied_region_, duty.region) != duty.region)
        kernels.to_bytes(evaluator_.column<DutyIndex>(slots.duties + duty.region), rows,
                         small_duties_.data());
    auto* const mask = evaluator_.arena().take<std::uint64_t>(rows / mask_bits);
    return {mask, kernels.mask_bytes(small_duties_.data(), rows, group.duty, duty.end - 1, mask)};
}

Selection Machine::running_and_intact(const LinkedDuty& duty, Selection rows) {
    if (rows.mask == nullptr) {
        const Holds* const holds = evaluator_.holds();
        const std::uint8_t* const intact = stepper_.intact_depths(duty.region);
        return evaluator_.filter(evaluator_.list(rows),
                                 [&](Row row) { return holds[row] == 0 && duty.depth <= intact[row]; });
    }
    const std::span mask = evaluator_.empty_mask();
    const Selection running = evaluator_.mask_states(evaluator_.slots().holds, 0, 0);
    for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = rows.mask[i] & running.mask[i];
    stepper_.unmark_changed(duty, mask);
    return evaluator_.selection_of(mask);
}

void Machine::settle_immediates() {
    regroup();
    const Arena::Scope scope(evaluator_.arena());
    const std::span mask = evaluator_.empty_mask();
    for (const Group& group : evaluator_.block().groups) {
        const LinkedDuty& duty = linked_.duties[group.duty];
        if (!duty.has_immediates) continue;
        const Arena::Scope inner(evaluator_.arena());
        Selection rows = running_and_intact(duty, rows_in(group));
        for (const Row row : evaluator_.list(rows))
            mask[row / mask_bits] |= std::uint64_t{1} << row % mask_bits;
    }
    Selection rows = evaluator_.selection_of(mask);
    if (rows.count > 0) dispatcher_.settle(evaluator_.list(rows));
}

// States that are never active together share a clock, and one sweep of it serves them all: in this step, a
// row's deadline moves only through the transitions of the state that it was in, or once that has been left.
inline Selection Machine::first_test(const Routine& test, Selection rows) {
    if (!test.tests_deadline || rows.mask == nullptr) return evaluator_.select(test, rows);
    if (due_clock_ != &test) {
        if (!evaluator_.sweeps(test, rows)) return evaluator_.select(test, rows);
        evaluator_.test_all(test, due_.data());
        due_clock_ = &test;
    }
    return evaluator_.in_both(rows.mask, due_.data());
}

// Few rows pass a first test, so it is cheaper to test those that have changed state too, and drop them
// afterwards, than to take them out of every list.
void Machine::test_conditions() {
    Witness* const witness = evaluator_.witness();
    if (witness != nullptr) witness->begin_conditions(evaluator_);
    due_clock_ = nullptr;
    for (const Group& group : evaluator_.block().groups) {
        const LinkedDuty& duty = linked_.duties[group.duty];
        if (duty.first_tests.empty()) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = rows_in(group);
        if (evaluator_.block().held > 0) rows = running_and_intact(duty, rows);
        for (std::size_t condition = 0; const Routine* first : duty.first_tests) {
            const Arena::Scope inner(evaluator_.arena());
            Selection passed = rows;
            if (first != nullptr) passed = first_test(*first, rows);
            if (passed.count > 0) follow_up(duty, condition, passed);
            if (witness != nullptr) [[unlikely]]
                testify(group.duty, condition);
            ++condition;
        }
    }
}

void Machine::testify(DutyIndex duty, std::size_t condition) {
    Witness& witness = *evaluator_.witness();
    const StateIndex state = witness.state_on(duty, linked_);
    if (state == no_state) return;
    const LinkedTransition& transition = *linked_.states[state].conditions[condition];
    const Row row = witness.row();
    if (witness.has_just_seen(transition) || evaluator_.holds()[row] != 0) return;
    const auto has_changed = [&](StateIndex inner) {
        return stepper_.intact_depths(linked_.states[inner].region)[row] != Stepper::unchanged;
    };
    const LinkedRoute& first = transition.routes[0];
    const bool stacks = first.kind == Route::Kind::Push || first.kind == Route::Kind::Pop;
    witness.open(transition, evaluator_, has_changed(state) || (stacks && has_changed(first.domain)));
}

Rows Machine::unchanged(std::uint32_t region, Rows rows) {
    if (evaluator_.block().held > 0)
        rows = evaluator_.filter(rows, [&](Row row) { return evaluator_.holds()[row] == 0; });
    if (!stepper_.any_changes()) return rows;
    const std::uint8_t* const intact = stepper_.intact_depths(region);
    return evaluator_.filter(rows, [&](Row row) { return intact[row] == Stepper::unchanged; });
}

void Machine::follow_up(const LinkedDuty& duty, std::size_t condition, Selection& passed) {
    const LinkedState* const states = linked_.states.data();
    const LinkedTransition& example = *states[duty.example].conditions[condition];
    // While the rows are a mask, the other gates can be swept too. Beside a timer they may differ by state.
    if (passed.mask != nullptr && example.timer == nullptr) evaluator_.narrow(example.gates, passed);
    if (passed.count == 0) return;
    const Rows rows = unchanged(duty.region, evaluator_.list(passed));
    if (!duty.shared) {
        fire(example, rows);
        // A script can ask for a transition in a guard that fails.
        if (evaluator_.mailroom().any_waiting()) settle_waiting(rows);
        return;
    }
    const Environment& environment = evaluator_.environment();
    const bool unwatched =
        !linked_.watches_states && !evaluator_.witnesses(rows) && !environment.surroundings.tracing;
    if (unwatched && environment.program.duties[states[duty.example].duty].twins[condition])
        return fire_in_copies(example, rows);
    evaluator_.warm_rows(rows);
    const StateIndex* const innermost = evaluator_.region(duty.region);
    const auto state_of = [&](Row row) {
        StateIndex state = innermost[row];
        while (!duty.ends_region && states[state].depth > duty.depth) state = states[state].parent;
        return state;
    };
    split_by(evaluator_.arena(), rows, state_of,
             [&](StateIndex state, Rows part) { fire(*states[state].conditions[condition], part); });
    if (evaluator_.mailroom().any_waiting()) settle_waiting(rows);
}

void Machine::settle_waiting(Rows rows) {
    const Mailroom& mailroom = evaluator_.mailroom();
    dispatcher_.settle(evaluator_.filter(rows, [&](Row row) { return mailroom.has_waiting(row); }));
}

void Machine::fire(const LinkedTransition& transition, Rows rows) {
    const LinkedRoute& first = transition.routes[0];
    if (first.kind == Route::Kind::Push || first.kind == Route::Kind::Pop)
        rows = unchanged(linked_.states[first.domain].region, rows);
    if (transition.trigger == Trigger::Every) return beat(transition, rows);
    stepper_.for_each_route(transition, rows, [&](const LinkedRoute& route, Rows enabled) {
        if (route.may_wait)
            enabled = evaluator_.filter(enabled, [&](Row row) { return !stepper_.is_held_up(route, row); });
        if (transition.timer != nullptr) evaluator_.fill(transition.timer->deadline, enabled, never);
        take(route, enabled);
    });
}

// The rows are moved into the example's states, take its transition together, and are moved back.
void Machine::fire_in_copies(const LinkedTransition& example, Rows rows) {
    const LinkedState* const states = linked_.states.data();
    StateIndex* const innermost = evaluator_.region(states[example.state].region);
    std::uint16_t* const occupants = evaluator_.block().occupants.data();
    stepper_.for_each_route(example, rows, [&](const LinkedRoute& route, Rows enabled) {
        if (!evaluator_.block().taken.empty()) [[unlikely]]
            count_in_copies(route, enabled);
        const std::uint8_t domain_depth = states[route.domain].depth;
        // Gives the row's own domain.
        const auto count = [&](Row row, int change) {
            StateIndex state = innermost[row];
            for (; states[state].depth > domain_depth; state = states[state].parent)
                occupants[state] += change;
            return state;
        };
        auto* const offsets = evaluator_.arena().take<StateIndex>(enabled.size());
        for (std::size_t i = 0; const Row row : enabled) {
            innermost[row] -= offsets[i++] = count(row, -1) - route.domain;
            count(row, 1);
        }
        if (example.timer != nullptr) evaluator_.fill(example.timer->deadline, enabled, never);
        stepper_.take(route, enabled);
        for (std::size_t i = 0; const Row row : enabled) {
            count(row, -1);
            innermost[row] += offsets[i++];
            count(row, 1);
        }
        dispatcher_.settle(enabled);
    });
}

// Taking the example's route counts them all for that.
void Machine::count_in_copies(const LinkedRoute& route, Rows rows) {
    const LinkedState* const states = linked_.states.data();
    const LinkedState& example = states[route.transition->state];
    const auto condition =
        std::ranges::find(example.conditions, route.transition) - example.conditions.begin();
    const auto way = &route - route.transition->routes.data();
    const StateIndex* const innermost = evaluator_.region(example.region);
    Buffer<std::uint32_t>& taken = evaluator_.block().taken;
    taken[route.number] -= static_cast<std::uint32_t>(rows.size());
    for (const Row row : rows) {
        StateIndex state = innermost[row];
        while (states[state].depth > example.depth) state = states[state].parent;
        ++taken[states[state].conditions[condition]->routes[way].number];
    }
}

void Machine::beat(const LinkedTransition& transition, Rows due) {
    Flicks* const deadlines = evaluator_.column<Flicks>(transition.timer->deadline);
    const Flicks now = evaluator_.now();
    const bool catches_up = std::none_of(transition.routes.begin(), transition.routes.end(), has_target);
    // The route of each row that passes, or `held_up`.
    constexpr std::int32_t lost = -1;
    constexpr std::int32_t held_up = -2;
    auto* const outcomes = evaluator_.arena().take<std::int32_t>(evaluator_.rows());
    RowList rows(evaluator_.arena(), due);
    for (std::uint32_t beats = 1; !rows.empty(); ++beats) {
        const Arena::Scope scope(evaluator_.arena());
        for (const Row row : rows.rows()) outcomes[row] = lost;
        stepper_.for_each_route(transition, rows, [&](const LinkedRoute& route, Rows enabled) {
            const auto index = static_cast<std::int32_t>(&route - transition.routes.data());
            for (const Row row : enabled) outcomes[row] = stepper_.is_held_up(route, row) ? held_up : index;
        });
        rows.keep_if([&](Row row) { return outcomes[row] != held_up; });
        if (rows.empty()) return;
        const Flicks* period = evaluator_.durations(*transition.timer, rows);
        for (const Row row : rows.rows())
            deadlines[row] =
                next_beat(deadlines[row], *period++, now, !catches_up || beats == most_beats_a_tick);
        split_by(
            evaluator_.arena(), rows, [&](Row row) { return static_cast<std::uint32_t>(outcomes[row]); },
            [&](std::uint32_t index, Rows part) {
                if (index < transition.routes.size()) take(transition.routes[index], part);
            });
        if (!catches_up) return;
        const std::uint8_t* const intact = stepper_.intact_depths(linked_.states[transition.state].region);
        rows.keep_if([&](Row row) {
            return deadlines[row] <= now && intact[row] == Stepper::unchanged && evaluator_.holds()[row] == 0;
        });
    }
}

inline void Machine::take(const LinkedRoute& route, Rows rows) {
    if (rows.empty()) return;
    stepper_.take(route, rows);
    dispatcher_.settle(rows);
}

void Machine::update() {
    Mailroom& mailroom = evaluator_.mailroom();
    for (const Group& group : evaluator_.block().groups) {
        const LinkedDuty& duty = linked_.duties[group.duty];
        if (duty.update.empty() && duty.tree == nullptr) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = rows_in(group);
        if (evaluator_.block().held > 0 || stepper_.any_changes()) rows = running_and_intact(duty, rows);
        if (rows.count == 0) continue;
        evaluator_.run(duty.update, rows);
        if (mailroom.any_waiting()) {
            settle_waiting(evaluator_.list(rows));
            if (duty.tree != nullptr) rows = running_and_intact(duty, rows);
        }
        if (duty.tree != nullptr) dispatcher_.settle(trees_.drive_tree(duty.example, evaluator_.list(rows)));
    }
}

}  // namespace formic::runtime
