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
    : linked_(environment.linked), evaluator_(environment), cursors_(environment.allocator) {}

bool Machine::try_reserve(std::uint32_t rows) {
    return evaluator_.try_reserve(rows) && stepper_.try_reserve(rows) && dispatcher_.try_reserve(rows) &&
           cursors_.try_reserve(linked_.states.size() + evaluator_.slots().region_count());
}

void Machine::tick(Block& block) {
    evaluator_.open(block);
    if (!block.swept) evaluator_.warm_columns();
    if (!block.inbox.empty()) dispatcher_.handle_messages();
    if (linked_.has_immediates) settle_immediates();
    regroup();
    test_conditions();
    regroup();
    update();
    stepper_.forget_changes();
    block.sort_outbox();
}

void Machine::start(Block& block, Rows rows) {
    evaluator_.open(block);
    block.regrouped = false;
    configuration_.start(rows);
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
    Block& block = evaluator_.block();
    if (!block.regrouped) block.regroup(linked_, evaluator_.environment().storage, cursors_.data());
}

inline Selection Machine::rows_in(const Group& group) {
    const LinkedState& state = linked_.states[group.state];
    const ColumnSlots& slots = evaluator_.slots();
    if (evaluator_.block().swept)
        return evaluator_.mask_states(slots.regions + state.region, group.state, state.end - 1);
    return Rows(evaluator_.column<Row>(slots.grouped + state.region) + group.first, group.count);
}

Selection Machine::running_and_intact(StateIndex state, Selection rows) {
    if (rows.mask == nullptr) {
        const Holds* const holds = evaluator_.holds();
        return evaluator_.filter(evaluator_.list(rows),
                                 [&](Row row) { return (holds[row] == 0) & stepper_.is_intact(state, row); });
    }
    const std::span mask = evaluator_.empty_mask();
    const Selection running = evaluator_.mask_states(evaluator_.slots().holds, 0, 0);
    for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = rows.mask[i] & running.mask[i];
    stepper_.unmark_changed(state, mask);
    return Evaluator::selection_of(mask);
}

void Machine::settle_immediates() {
    regroup();
    const Arena::Scope scope(evaluator_.arena());
    const std::span mask = evaluator_.empty_mask();
    for (const Group& group : evaluator_.block().groups) {
        if (!linked_.states[group.state].has_immediates) continue;
        const Arena::Scope inner(evaluator_.arena());
        Selection rows = running_and_intact(group.state, rows_in(group));
        for (const Row row : evaluator_.list(rows))
            mask[row / mask_bits] |= std::uint64_t{1} << row % mask_bits;
    }
    Selection rows = Evaluator::selection_of(mask);
    if (rows.count > 0) dispatcher_.settle(evaluator_.list(rows));
}

// Few rows pass a first test, so it is cheaper to test those that have changed state too, and drop them
// afterwards, than to take them out of every list.
void Machine::test_conditions() {
    for (const Group& group : evaluator_.block().groups) {
        const LinkedState& state = linked_.states[group.state];
        if (state.conditions.empty()) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = rows_in(group);
        if (evaluator_.block().held > 0) rows = running_and_intact(group.state, rows);
        for (const Condition& condition : state.conditions) {
            const Arena::Scope inner(evaluator_.arena());
            Selection passed = rows;
            if (condition.first != nullptr) passed = evaluator_.select(*condition.first, passed);
            if (passed.count > 0) fire(*condition.transition, passed);
        }
    }
}

Rows Machine::unchanged(StateIndex state, Rows rows) {
    if (evaluator_.block().held > 0)
        rows = evaluator_.filter(rows, [&](Row row) { return evaluator_.holds()[row] == 0; });
    if (!stepper_.any_changes()) return rows;
    const StateIndex* const changes = stepper_.changes_in_region_of(state);
    return evaluator_.filter(rows, [&](Row row) { return changes[row] == Stepper::unchanged; });
}

void Machine::fire(const LinkedTransition& transition, Selection& passed) {
    // While the rows are a mask, the rest of the gates can be swept too.
    if (passed.mask != nullptr && transition.trigger != Trigger::Every)
        evaluator_.narrow(transition.gates, passed);
    if (passed.count == 0) return;
    Rows rows = unchanged(transition.state, evaluator_.list(passed));
    const LinkedRoute& first = transition.routes[0];
    if (first.kind == Route::Kind::Push || first.kind == Route::Kind::Pop)
        rows = unchanged(first.domain, rows);
    if (transition.trigger == Trigger::Every) return beat(transition, rows);
    stepper_.for_each_route(transition, rows, [&](const LinkedRoute& route, Rows enabled) {
        if (route.may_wait)
            enabled = evaluator_.filter(enabled, [&](Row row) { return !stepper_.is_held_up(route, row); });
        if (transition.timer != nullptr) evaluator_.fill(transition.timer->deadline, enabled, never);
        take(route, enabled);
    });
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
        const StateIndex* const changes = stepper_.changes_in_region_of(transition.state);
        rows.keep_if([&](Row row) {
            return deadlines[row] <= now && changes[row] == Stepper::unchanged &&
                   evaluator_.holds()[row] == 0;
        });
    }
}

void Machine::take(const LinkedRoute& route, Rows rows) {
    if (rows.empty()) return;
    Move move{&route};
    stepper_.take({&move, 1}, rows);
    dispatcher_.settle(rows);
}

void Machine::update() {
    Mailroom& mailroom = evaluator_.mailroom();
    for (const Group& group : evaluator_.block().groups) {
        const LinkedState& state = linked_.states[group.state];
        if (state.update.empty()) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = rows_in(group);
        if (evaluator_.block().held > 0 || stepper_.any_changes())
            rows = running_and_intact(group.state, rows);
        if (rows.count == 0) continue;
        evaluator_.run(state.update, rows);
        if (mailroom.any_waiting())
            dispatcher_.settle(
                evaluator_.filter(evaluator_.list(rows), [&](Row row) { return mailroom.has_waiting(row); }));
    }
}

}  // namespace formic::runtime
