#include "runtime/interpret/interpreter.hpp"

#include <algorithm>

namespace formic::runtime {
namespace {

using Trigger = Transition::Trigger;
using Leaving = Configuration::Leaving;

/// `described` is the memory of `node`, and `place` counts from there.
const LinkedTreeNode& node_at(const LinkedTreeNode& node, const NodeMemory* described, std::uint32_t place) {
    std::uint32_t first = 1;
    for (const LinkedTreeNode& child : node.children) {
        if (place >= first && place < first + described[first].size)
            return node_at(child, described + first, place - first);
        first += described[first].size;
    }
    return node;
}

}  // namespace

Interpreter::Interpreter(const Environment& environment)
    : linked_(environment.linked), evaluator_(environment), due_(environment.allocator) {}

bool Interpreter::try_reserve(std::uint32_t rows) {
    return evaluator_.try_reserve(rows) && stepper_.try_reserve(rows) && dispatcher_.try_reserve(rows) &&
           trees_.try_reserve(rows) && groups_.try_reserve(rows) && due_.try_reserve(rows / mask_bits);
}

inline void Interpreter::open(Block& block) {
    evaluator_.open(block);
    for (const auto& observer : evaluator_.environment().observers) {
        if (observer->watches(*this)) evaluator_.add_watcher(*observer);
    }
}

void Interpreter::tick(Block& block, std::uint32_t following_row) {
    open(block);
    for (Observer* const watcher : evaluator_.watchers()) watcher->block_tick_begins();
    groups_.begin_tick();
    const bool follows_plans =
        linked_.plans && evaluator_.watchers().empty() && groups_.are_thin(linked_.plans->leaves());
    const bool has_lists = !block.swept || !evaluator_.environment().program.tree_nodes.empty();
    if (!follows_plans && has_lists && block.all_run()) evaluator_.warm_columns();
    if (block.all_run()) evaluator_.warm_tasks();
    evaluator_.lookahead().begin(block.first_row, following_row);
    if (!block.inbox.empty()) handle_messages(block);
    if (linked_.has_immediates) settle_immediates();
    if (follows_plans) {
        follow_plans(*linked_.plans);
    } else {
        regroup();
        test_conditions();
        regroup();
        update();
    }
    halt_tasks_of_faulted(0);
    stepper_.forget_changes();
    block.sort_outbox();
    for (Observer* const watcher : evaluator_.watchers()) watcher->block_tick_ends();
}

// Only the rows that the plans leave go through the steps state by state.
void Interpreter::follow_plans(const RowPlans& plans) {
    const Arena::Scope scope(evaluator_.arena());
    const auto* const state_groups = evaluator_.column<StateGroupIndex>(evaluator_.slots().state_groups);
    const std::int32_t held = evaluator_.block().held;
    Rows rows = groups_.running_rows();
    Row* const left = evaluator_.arena().take<Row>(rows.size());
    if (const std::size_t awake =
            plans.screen(evaluator_.table(), state_groups, rows, evaluator_.now(), left)) {
        stepper_.forget_changes();
        groups_.regroup({left, awake});
        test_conditions();
    }
    if (evaluator_.block().held != held) rows = groups_.running_rows();
    if (const std::size_t rest = plans.update(evaluator_.table(), state_groups, rows, left)) {
        stepper_.forget_changes();
        groups_.regroup({left, rest});
        update();
    }
}

void Interpreter::initialize(Block& block, Rows rows) {
    open(block);
    const Environment& environment = evaluator_.environment();
    for (auto code = linked_.initializers.begin();
         const Initializer& initializer : environment.program.initializers) {
        const Arena::Scope scope(evaluator_.arena());
        const Rows lacking = evaluator_.filter(rows, [&](Row row) {
            return environment.table.variables().take_initial(initializer.variable, block.first_row + row);
        });
        if (!lacking.empty()) evaluator_.run(*code, lacking);
        ++code;
    }
}

void Interpreter::initialize(Block& block, Rows rows, std::uint32_t initializer) {
    open(block);
    const std::size_t earlier_faults = block.faults.size();
    evaluator_.run(linked_.initializers[initializer], rows);
    halt_tasks_of_faulted(earlier_faults);
}

void Interpreter::start(Block& block, Rows rows) {
    open(block);
    block.regrouped = false;
    configuration_.start(rows);
    dispatcher_.settle(rows);
    stepper_.forget_changes();
}

void Interpreter::arrive(Block& block, std::span<const Arrival> arrivals, Rows rows) {
    open(block);
    block.regrouped = false;
    const std::size_t earlier_faults = block.faults.size();
    for (const Arrival& arrival : arrivals) configuration_.arrive(arrival, rows);
    {
        const Arena::Scope scope(evaluator_.arena());
        const auto can_handle = [&](Row row) { return (evaluator_.holds()[row] & hold::faulted) == 0; };
        configuration_.raise_held_endings(no_state, evaluator_.filter(rows, can_handle));
    }
    dispatcher_.settle(rows);
    halt_tasks_of_faulted(earlier_faults);
    stepper_.forget_changes();
}

void Interpreter::depart(Block& block, Row row, const Cleanup& cleanup, std::vector<LooseEvent>& raised) {
    open(block);
    const std::size_t earlier_faults = block.faults.size();
    const LinkedState& left = linked_.states[cleanup.state];
    const StateMemory& described = evaluator_.environment().program.memory.states[cleanup.state];
    // The state may be suspended, and then an active one has its clock.
    Flicks no_clock = 0;
    Flicks& entered = left.entered ? evaluator_.column<Flicks>(*left.entered)[row] : no_clock;
    const Flicks borrowed = std::exchange(entered, evaluator_.now() - cleanup.time_in_state);
    evaluator_.run(
        cleanup.node ? node_at(*left.tree, described.tree.data(), *cleanup.node).finally : left.exit,
        Rows(&row, 1));
    entered = borrowed;
    halt_tasks_of_faulted(earlier_faults);
    if (!linked_.reacts) return;
    Mailroom& mailroom = evaluator_.mailroom();
    while (mailroom.open_waiting(row)) {
        const EventTypeId type = mailroom.event(row).event_type;
        const Word* const payload = mailroom.payload(row);
        raised.push_back({evaluator_.agent(row),
                          mailroom.event(row),
                          {payload, payload + mailroom.table().event_types()[type].words()}});
    }
    mailroom.close(row);
}

void Interpreter::release(Block& block, Row row, std::span<const LooseEvent> events) {
    open(block);
    block.regrouped = false;
    const std::size_t earlier_faults = block.faults.size();
    for (const LooseEvent& event : events) evaluator_.mailroom().release(row, event.header, event.payload);
    dispatcher_.settle(Rows(&row, 1));
    halt_tasks_of_faulted(earlier_faults);
    stepper_.forget_changes();
}

// As in a transition, what is raised or released on the way out is handled in the new states.
void Interpreter::restart(Block& block, Row row) {
    open(block);
    block.regrouped = false;
    const Rows rows(&row, 1);
    configuration_.stop(rows, Leaving::Exit);
    const AgentTable& table = evaluator_.environment().table;
    table.set_hold(block.first_row + row, hold::stopped, false);  // An `exit` may have faulted it.
    table.forget_history(block.first_row + row);
    block.finished_steps.forget_all(row);
    const std::size_t earlier_faults = block.faults.size();
    configuration_.start(rows);
    dispatcher_.settle(rows);
    halt_tasks_of_faulted(earlier_faults);
    stepper_.forget_changes();
}

void Interpreter::stop(Block& block, Rows rows, bool runs_code) {
    open(block);
    block.regrouped = false;
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return (evaluator_.holds()[row] & hold::faulted) != 0; },
        [&](bool faulted, Rows part) {
            configuration_.stop(part, faulted || !runs_code ? Leaving::Abandon : Leaving::Exit);
        });
    for (const Row row : block.finished_steps.empty() ? Rows() : rows) block.finished_steps.forget_all(row);
    if (!linked_.reacts) return;
    for (const Row row : rows) {
        evaluator_.mailroom().close(row);
        evaluator_.mailroom().forget_kept(row);
    }
}

void Interpreter::halt_tasks(Block& block, Rows rows) {
    open(block);
    for (const Row row : rows) configuration_.halt_tasks(row);
}

void Interpreter::halt_tasks_of_faulted(std::size_t first) {
    const Block& block = evaluator_.block();
    for (std::size_t i = first; i < block.faults.size(); ++i)
        configuration_.halt_tasks(static_cast<Row>(block.faults[i].agent.row - block.first_row));
}

// Each step of a tick starts from the states as they then are.
void Interpreter::regroup() {
    stepper_.forget_changes();
    groups_.regroup();
}

Selection Interpreter::running_and_intact(const LinkedStateGroup& state_group, Selection rows) {
    if (rows.mask == nullptr) {
        const Holds* const holds = evaluator_.holds();
        const std::uint8_t* const intact = stepper_.intact_depths(state_group.region);
        return evaluator_.filter(evaluator_.list(rows), [&](Row row) {
            return holds[row] == 0 && state_group.depth <= intact[row];
        });
    }
    if (!evaluator_.block().all_run()) rows = evaluator_.in_both(rows.mask, groups_.running());
    if (!stepper_.any_changes()) return rows;
    const std::span mask(evaluator_.arena().take<std::uint64_t>(evaluator_.rows() / mask_bits),
                         evaluator_.rows() / mask_bits);
    std::copy_n(rows.mask, mask.size(), mask.begin());
    stepper_.unmark_changed(state_group, mask);
    return evaluator_.selection_of(mask);
}

void Interpreter::handle_messages(Block& block) {
    if (!evaluator_.environment().program.exact_mail) return dispatcher_.handle_messages();
    for (exact_mail_.open(block); exact_mail_.next_round();) dispatcher_.handle_messages();
}

void Interpreter::settle_immediates() {
    regroup();
    const Arena::Scope scope(evaluator_.arena());
    const std::span mask = evaluator_.empty_mask();
    for (const RowGroup& group : evaluator_.block().groups) {
        const LinkedStateGroup& state_group = linked_.state_groups[group.state_group];
        if (!state_group.has_immediates) continue;
        const Arena::Scope inner(evaluator_.arena());
        Selection rows = running_and_intact(state_group, groups_.rows_in(group));
        for (const Row row : evaluator_.list(rows))
            mask[row / mask_bits] |= std::uint64_t{1} << row % mask_bits;
    }
    Selection rows = evaluator_.selection_of(mask);
    if (rows.count > 0) dispatcher_.settle(evaluator_.list(rows));
}

// States that are never active together share a clock, and one sweep of it serves them all: in this step, a
// row's deadline moves only through the transitions of the state that it was in, or once that has been left.
inline Selection Interpreter::first_test(const Routine& test, Selection rows) {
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
void Interpreter::test_conditions() {
    for (Observer* const watcher : evaluator_.watchers()) watcher->conditions_begin();
    due_clock_ = nullptr;
    for (const RowGroup& group : evaluator_.block().groups) {
        const LinkedStateGroup& state_group = linked_.state_groups[group.state_group];
        if (state_group.first_tests.empty()) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = groups_.rows_in(group);
        if (groups_.may_be_held(rows)) rows = running_and_intact(state_group, rows);
        for (std::size_t condition = 0; const Routine* first : state_group.first_tests) {
            const Arena::Scope inner(evaluator_.arena());
            Selection passed = rows;
            if (first != nullptr) passed = first_test(*first, rows);
            if (passed.count > 0) follow_up(state_group, condition, passed);
            for (Observer* const watcher : evaluator_.watchers())
                watcher->condition_ends(group.state_group, condition);
            ++condition;
        }
    }
}

void Interpreter::follow_up(const LinkedStateGroup& state_group, std::size_t condition, Selection& passed) {
    const LinkedState* const states = linked_.states.data();
    const LinkedTransition& example = *states[state_group.example].conditions[condition];
    // While the rows are a mask, the other gates can be swept too. Beside a timer they may differ by state.
    if (passed.mask != nullptr && example.timer == nullptr) evaluator_.narrow(example.gates, passed);
    if (passed.count == 0) return;
    const Rows rows = stepper_.unchanged_rows(state_group.region, evaluator_.list(passed));
    if (!state_group.shared) {
        fire(example, rows);
        // A script can ask for a transition in a guard that fails.
        if (evaluator_.mailroom().any_waiting()) settle_waiting(rows);
        return;
    }
    evaluator_.warm_rows(rows);
    const StateIndex* const innermost = evaluator_.region(state_group.region);
    const auto state_of = [&](Row row) {
        StateIndex state = innermost[row];
        while (!state_group.ends_region && states[state].depth > state_group.depth)
            state = states[state].parent;
        return state;
    };
    split_by(evaluator_.arena(), rows, state_of,
             [&](StateIndex state, Rows part) { fire(*states[state].conditions[condition], part); });
    if (evaluator_.mailroom().any_waiting()) settle_waiting(rows);
}

void Interpreter::settle_waiting(Rows rows) {
    const Mailroom& mailroom = evaluator_.mailroom();
    dispatcher_.settle(evaluator_.filter(rows, [&](Row row) { return mailroom.has_waiting(row); }));
}

void Interpreter::fire(const LinkedTransition& transition, Rows rows) {
    const LinkedRoute& first = transition.routes[0];
    if (transition.trigger == Trigger::After && !linked_.staying_beats.empty() && transition.has_target())
        rows = beats_.beat_ahead_of(transition, rows);
    const bool stacks = first.kind == Route::Kind::Push || first.kind == Route::Kind::Pop;
    if (stacks) rows = stepper_.unchanged_rows(linked_.states[first.domain].region, rows);
    if (transition.trigger == Trigger::Every) return beats_.beat(transition, rows, nullptr);
    stepper_.for_each_route(transition, rows, [&](const LinkedRoute& route, Rows enabled) {
        if (route.may_wait)
            enabled = evaluator_.filter(enabled, [&](Row row) { return !stepper_.is_held_up(route, row); });
        if (enabled.empty()) return;
        if (transition.timer != nullptr) {
            const auto is_taken = [&](Row row) { return !stepper_.would_fault(route, row); };
            evaluator_.fill(transition.timer->deadline,
                            stacks ? evaluator_.filter(enabled, is_taken) : enabled, never);
        }
        stepper_.take(route, enabled);
        dispatcher_.settle(enabled);
    });
}

void Interpreter::update() {
    Mailroom& mailroom = evaluator_.mailroom();
    for (const RowGroup& group : evaluator_.block().groups) {
        const LinkedStateGroup& state_group = linked_.state_groups[group.state_group];
        if (state_group.update.empty() && state_group.tree == nullptr) continue;
        const Arena::Scope scope(evaluator_.arena());
        Selection rows = groups_.rows_in(group);
        if (groups_.may_be_held(rows) || stepper_.any_changes()) rows = running_and_intact(state_group, rows);
        if (rows.count == 0) continue;
        const std::size_t earlier_faults = evaluator_.block().faults.size();
        evaluator_.run(state_group.update, rows);
        const bool has_raised = mailroom.any_waiting();
        if (has_raised) settle_waiting(evaluator_.list(rows));
        if (state_group.tree == nullptr) continue;
        if (has_raised || evaluator_.block().faults.size() != earlier_faults)
            rows = running_and_intact(state_group, rows);
        dispatcher_.settle(trees_.drive_tree(state_group.example, evaluator_.list(rows)));
    }
}

}  // namespace formic::runtime
