#include "runtime/machine.hpp"

#include "runtime/split.hpp"

namespace formic::runtime {

Machine::Machine(const Environment& environment)
    : program_(environment.program),
      linked_(environment.linked),
      storage_(environment.storage),
      slots_(environment.storage.slots()),
      evaluator_(environment),
      cursors_(environment.allocator),
      settled_(environment.allocator),
      settled_rows_(environment.allocator) {}

bool Machine::try_reserve(std::uint32_t rows) {
    if (!evaluator_.try_reserve(rows) || !cursors_.try_reserve(program_.states.size()) ||
        !settled_.try_reserve(rows) || !settled_rows_.try_reserve(rows)) {
        return false;
    }
    std::fill_n(settled_.data(), rows, 0);
    return true;
}

void Machine::tick(Block& block, bool tracing) {
    open(block);
    tracing_ = tracing;
    regroup();
    if (!block.swept) evaluator_.warm_columns();
    test_conditions();
    regroup();
    update();
}

void Machine::start(Block& block, Rows rows) {
    open(block);
    block.regrouped = false;
    enter({&root_state, 1}, rows);
}

void Machine::stop(Block& block, Rows rows) {
    open(block);
    block.regrouped = false;
    exit_inside(no_state, root_state, rows);
    set_active(no_state, rows);
}

void Machine::open(Block& block) {
    block_ = &block;
    evaluator_.open_block(block.first_row);
}

void Machine::regroup() {
    if (block_->regrouped) return;
    block_->regroup(linked_, evaluator_.column<StateIndex>(slots_.states),
                    std::min(block_rows, storage_.rows() - block_->first_row),
                    evaluator_.column<Row>(slots_.grouped), cursors_.data());
}

Selection Machine::rows_in(const Group& group) {
    if (block_->swept)
        return evaluator_.mask_states(slots_.states, group.state, linked_.states[group.state].end - 1);
    return Rows(evaluator_.column<Row>(slots_.grouped) + group.first, group.count);
}

void Machine::test_conditions() {
    for (const Group& group : block_->groups) {
        const LinkedState& state = linked_.states[group.state];
        if (state.conditions.empty()) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = rows_in(group);
        for (const LinkedTransition* transition : state.conditions) test(*transition, rows);
    }
    for (const Row row : settled_rows_) settled_[row] = 0;
    settled_rows_.clear();
}

// Few rows pass a test, so it is cheaper to test the settled ones too and drop them afterwards than to take
// them out of every list. Only a prelude, which has effects, must not see them.
void Machine::test(const LinkedTransition& transition, Selection& rows) {
    const Arena::Scope scope(evaluator_.arena());
    Selection passed = rows;
    if (transition.timer) {
        passed = evaluator_.select(transition.timer->due, passed);
        if (passed.count == 0) return;
    }
    if (!transition.guard.prelude.empty()) {
        passed = unsettled(passed);
        if (passed.count == 0) return;
        evaluator_.run(transition.guard.prelude, passed);
    }
    passed = evaluator_.select(transition.guard.tests, passed);
    if (passed.count == 0) return;
    const Rows firing = unsettled(passed);
    if (!firing.empty()) take(transition, firing);
}

Rows Machine::unsettled(Selection& rows) {
    const Rows listed = evaluator_.list(rows);
    if (settled_rows_.empty()) return listed;
    Row* const kept = evaluator_.arena().take<Row>(listed.size());
    const std::uint8_t* const settled = settled_.data();
    std::size_t count = 0;
    for (const Row row : listed) {
        kept[count] = row;
        count += 1U - settled[row];
    }
    return {kept, count};
}

void Machine::update() {
    for (const Group& group : block_->groups) {
        const LinkedState& state = linked_.states[group.state];
        if (state.update.empty()) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = rows_in(group);
        evaluator_.run(state.update, rows);
    }
}

void Machine::take(const LinkedTransition& transition, Rows rows) {
    const Transition& source = *transition.source;
    if (transition.timer && (source.domain == no_state || source.domain == source.source))
        evaluator_.fill(transition.timer->deadline, rows, never);
    if (source.domain == no_state) return evaluator_.run(transition.actions, rows);
    Row* settled = settled_rows_.extend(rows.size());
    for (const Row row : rows) settled_[*settled++ = row] = 1;
    block_->regrouped = false;
    block_->transitions += rows.size();
    const StateIndex* const states = evaluator_.column<StateIndex>(slots_.states);
    const auto traced = static_cast<std::uint32_t>(block_->trace.size());
    if (tracing_) {
        for (std::uint32_t order = traced; const Row row : rows)
            block_->trace.push_back({order++, row, states[row], no_state, &source});
    }

    exit_inside(source.domain, source.source, rows);
    if (!transition.actions.empty()) {
        if (linked_.watches_states) set_active(source.domain, rows);
        evaluator_.run(transition.actions, rows);
    }
    enter(source.entry, rows);

    for (TraceRecord& record : std::span(block_->trace.begin() + traced, block_->trace.end()))
        record.to = states[record.row];
}

void Machine::exit_inside(StateIndex outer, StateIndex known, Rows rows) {
    if (linked_.states[known].leaf) return exit_from(known, outer, rows);
    const StateIndex* const states = evaluator_.column<StateIndex>(slots_.states);
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return states[row]; },
        [&](StateIndex leaf, Rows part) { exit_from(leaf, outer, part); });
}

void Machine::exit_from(StateIndex leaf, StateIndex outer, Rows rows) {
    for (StateIndex index = leaf; index != outer;) {
        const LinkedState& state = linked_.states[index];
        if (!state.exit.empty()) {
            if (linked_.watches_states) set_active(index, rows);
            evaluator_.run(state.exit, rows);
        }
        block_->occupants[index] -= static_cast<std::uint16_t>(rows.size());
        index = state.parent;
    }
}

void Machine::enter(std::span<const StateIndex> path, Rows rows) {
    for (;;) {
        for (const StateIndex index : path) enter_state(index, rows);
        if (linked_.states[path.back()].leaf) break;
        path = program_.states[path.back()].initial;
    }
    set_active(path.back(), rows);
}

void Machine::enter_state(StateIndex index, Rows rows) {
    const LinkedState& state = linked_.states[index];
    block_->occupants[index] += static_cast<std::uint16_t>(rows.size());
    if (linked_.watches_states) set_active(index, rows);
    if (state.entered) evaluator_.fill(*state.entered, rows, evaluator_.now());
    evaluator_.run(state.enter, rows);
    for (const LinkedTimer* timer : state.timers)
        evaluator_.set_deadline(timer->deadline, timer->duration, rows);
}

}  // namespace formic::runtime
