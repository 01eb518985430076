#include "runtime/interpret/configuration.hpp"

#include "runtime/interpret/patched_trees.hpp"
#include "runtime/interpret/tree_driver.hpp"
#include "runtime/memory/split.hpp"

namespace formic::runtime {
namespace {

template <class Visit>
void for_each_region(const State& owner, const Visit& visit) {
    visit(owner.region);
    for (std::uint32_t region = owner.inside.regions; region < owner.inside_end.regions; ++region)
        visit(region);
}

}  // namespace

template <class Visit>
void Configuration::for_each_inside(StateIndex outer, StateIndex head, const AgentView& view,
                                    const Visit& visit) const {
    const StateIndex innermost = view.innermost(states_[head].region);
    if (innermost == no_state) return;
    for (StateIndex child = innermost + 1; states_[innermost].parallel && child < states_[innermost].end;
         child = states_[child].end) {
        if (is_region(child)) for_each_inside(innermost, child, view, visit);
    }
    for (StateIndex index = innermost; index != outer; index = states_[index].parent) visit(index);
}

// Leaving.

void Configuration::stop(Rows rows, Leaving how) {
    leave_region(root_state, no_state, no_state, rows, how);
    set_region(0, no_state, rows);
}

void Configuration::leave_region(StateIndex region_state, StateIndex outer, StateIndex domain, Rows rows,
                                 Leaving how) {
    const StateIndex* const innermost = evaluator_.region(states_[region_state].region);
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return innermost[row]; },
        [&](StateIndex state, Rows part) {
            if (state != no_state) leave_from(state, outer, domain, part, how);
        });
}

void Configuration::leave_from(StateIndex innermost, StateIndex outer, StateIndex domain, Rows rows,
                               Leaving how) {
    const bool exits = how != Leaving::Suspend;
    if (program_.memories > 0 && exits) {
        for (StateIndex index = innermost; index != outer; index = states_[index].parent)
            remember(index, index, rows);
    }
    if (states_[innermost].parallel) leave_regions_of(innermost, states_[innermost].end, domain, rows, how);
    for (StateIndex index = innermost; index != outer; index = states_[index].parent) {
        const LinkedState& state = states_[index];
        if (!state.plain) wind_up(index, domain, rows, how);
        const LinkedCode code = exits ? state.exit : state.suspend;
        if (!code.empty() && how != Leaving::Abandon) {
            show_inside_left(index, rows);
            evaluator_.run(code, rows);
        }
        if (state.awaits_ending) withdraw_endings(index, domain, rows, how);
        count(index, rows, -1);
    }
}

void Configuration::wind_up(StateIndex index, StateIndex domain, Rows rows, Leaving how) {
    const bool exits = how != Leaving::Suspend;
    if (exits) unwind(index, domain, rows, how);
    if (exits && !program_.states[index].interruptible) {
        for (const Row row : rows) evaluator_.mailroom().release_kept(row);
    }
    if (exits && states_[index].deferral != nullptr) {
        for (const Row row : rows) evaluator_.mailroom().release_deferred(row, index);
    }
    if (states_[index].tree == nullptr) return;
    show_inside_left(index, rows);
    if (how == Leaving::Abandon) {
        trees_.abandon(*states_[index].tree, rows);
    } else {
        trees_.interrupt(*states_[index].tree, exits ? detail::TaskPhase::Halt : detail::TaskPhase::Suspend,
                         rows);
    }
    if (exits && !evaluator_.block().finished_steps.empty()) forget_finished_steps(evaluator_, index, rows);
}

void Configuration::leave_regions_of(StateIndex parallel, StateIndex end, StateIndex domain, Rows rows,
                                     Leaving how) {
    while (end > parallel + 1) {
        end = child_toward(parallel, end - 1);
        if (is_region(end)) leave_whole_region(end, domain, rows, how);
    }
}

void Configuration::leave_whole_region(StateIndex head, StateIndex domain, Rows rows, Leaving how) {
    leave_region(head, states_[head].parent, domain, rows, how);
    set_region(states_[head].region, no_state, rows);
}

void Configuration::remember(StateIndex owner, StateIndex from, Rows rows) {
    const State& state = program_.states[owner];
    if (!state.memory) return;
    for_each_region(program_.states[from], [&](std::uint32_t region) {
        StateIndex* const to = memory(state, region);
        for (const Row row : rows) to[row] = evaluator_.region(region)[row];
    });
}

// Entering.

[[gnu::always_inline]] inline void Configuration::enter_one(StateIndex index, Rows rows) {
    const LinkedState& state = states_[index];
    count(index, rows, 1);
    if (watched_ || state.ends_region) set_innermost(index, rows);
    if (state.entered) evaluator_.fill(*state.entered, rows, evaluator_.now());
    if (!state.plain) note_entry(index, rows);
    if (state.awaits_ending)
        evaluator_.fill(evaluator_.slots().cells + *program_.states[index].endings, rows, Word{0});
    evaluator_.run(state.enter, rows);
    for (const LinkedTimer* timer : state.timers) evaluator_.arm(*timer, rows);
    if (!state.plain && program_.states[index].ending != Ending::None) raise_endings(index, rows);
}

void Configuration::enter(StateIndex index, Targets targets, Rows rows) {
    enter_one(index, rows);
    if (states_[index].leaf) return;
    if (!targets.empty()) return enter_inside(index, targets, rows);
    const History history = states_[index].plain ? History::None : program_.states[index].history;
    if (history == History::None) return follow_initial(index, index, rows);
    const Arena::Scope scope(evaluator_.arena());
    follow_initial(index, index, recall(index, history, rows));
}

void Configuration::follow_initial(StateIndex index, StateIndex outer, Rows rows) {
    if (rows.empty()) return;
    // A history is never entered, so nothing else sets its clock.
    if (index != outer && states_[index].entered)
        evaluator_.fill(*states_[index].entered, rows, evaluator_.now());
    evaluator_.run(states_[index].initial_actions, rows);
    enter_inside(outer, states_[index].initial, rows);
}

void Configuration::enter_inside(StateIndex outer, Targets targets, Rows rows) {
    while (states_[outer].plain && !states_[outer].parallel) {
        const StateIndex child = child_toward(outer, targets[0]);
        const LinkedState& state = states_[child];
        if (!state.plain || !state.initial_actions.empty()) break;
        enter_one(child, rows);
        if (state.leaf) return;
        if (targets[0] == child) targets = state.initial;
        outer = child;
    }
    enter_by_kind(outer, targets, rows);
}

void Configuration::enter_by_kind(StateIndex outer, Targets targets, Rows rows) {
    if (states_[outer].tree != nullptr) return;
    const auto enter_child = [&](StateIndex child, Targets inside) {
        enter(child, !inside.empty() && inside[0] == child ? Targets() : inside, rows);
    };
    if (!states_[outer].plain && !targets.empty() && states_[targets[0]].parent == outer &&
        !is_region(targets[0])) {
        const Arena::Scope scope(evaluator_.arena());
        return follow_initial(targets[0], outer, recall(outer, program_.states[targets[0]].restores, rows));
    }
    if (!states_[outer].parallel) return enter_child(child_toward(outer, targets[0]), targets);
    for (StateIndex child = outer + 1; child < states_[outer].end; child = states_[child].end) {
        const auto count = static_cast<std::size_t>(
            std::lower_bound(targets.begin(), targets.end(), states_[child].end) - targets.begin());
        if (is_region(child)) enter_child(child, targets.first(count));
        targets = targets.subspan(count);
    }
}

void Configuration::arrive(const Arrival& arrival, Rows rows) {
    switch (arrival.kind) {
    case Arrival::Kind::Around: evaluator_.run(states_[arrival.state].enter, rows); [[fallthrough]];
    case Arrival::Kind::Timers: return start_new_timers(arrival.state, rows);
    case Arrival::Kind::Inside: return follow_initial(arrival.state, arrival.state, rows);
    case Arrival::Kind::Region: return enter(arrival.state, {}, rows);
    }
}

void Configuration::start_new_timers(StateIndex index, Rows rows) {
    for (const LinkedTimer* timer : states_[index].timers) {
        const Arena::Scope scope(evaluator_.arena());
        const Flicks* const deadlines = evaluator_.column<Flicks>(timer->deadline);
        const Rows fresh = evaluator_.filter(rows, [&](Row row) { return deadlines[row] == unarmed; });
        if (!fresh.empty()) evaluator_.arm(*timer, fresh);
    }
}

void Configuration::note_entry(StateIndex index, Rows rows) {
    const State& state = program_.states[index];
    for (const auto& cell : {state.stack, state.previous}) {
        if (cell) evaluator_.fill(evaluator_.slots().cells + *cell, rows, Word{0});
    }
    for (std::uint32_t cell = state.first_tree_cell; cell < state.inside.cells; ++cell)
        evaluator_.fill(evaluator_.slots().cells + cell, rows, Word{0});
    const auto& previous = program_.states[state.parent].previous;
    if (!previous) return;
    for (const Row row : rows) note_child(cells(previous)[row], index);
}

StateIndex Configuration::previous_child(StateIndex parent, Row row) const {
    const auto previous = static_cast<StateIndex>(cells(program_.states[parent].previous)[row] >> 16U);
    return previous != no_state ? previous : child_toward(parent, states_[parent].initial[0]);
}

template <class Innermost, class Reach, class FillIn>
void Configuration::retrace(StateIndex outer, bool into_machines, Rows rows, const Innermost& innermost,
                            const Reach& reach, const FillIn& fill_in) {
    const LinkedState& state = states_[outer];
    const auto visit = [&](StateIndex child, Rows part) {
        if (child == outer) return fill_in(Arrival{Arrival::Kind::Inside, outer}, part);
        reach(child, part);
        retrace(child, into_machines, part, innermost, reach, fill_in);
    };
    if (!state.ends_region) {
        const auto child_of = [&](Row row) {
            const StateIndex inner = innermost(state.region, row);
            return inner == outer ? outer : child_toward(outer, inner);
        };
        return split_by(evaluator_.arena(), rows, child_of, visit);
    }
    if (state.tree != nullptr && !into_machines) return;
    for (StateIndex child = outer + 1; child < state.end; child = states_[child].end) {
        if (!is_region(child)) continue;
        split_by(
            evaluator_.arena(), rows,
            [&](Row row) { return innermost(states_[child].region, row) != no_state; },
            [&](bool active, Rows part) {
                if (active) visit(child, part);
                if (!active && state.tree == nullptr) fill_in(Arrival{Arrival::Kind::Region, child}, part);
            });
    }
}

Rows Configuration::recall(StateIndex owner, History depth, Rows rows) {
    const State& state = program_.states[owner];
    const StateIndex* const own = memory(state, state.region);
    const auto knows = [&](Row row) { return own[row] != no_state && (own[row] != owner || state.parallel); };
    const Rows known = evaluator_.filter(rows, knows);
    if (known.empty()) return rows;
    if (depth == History::Deep) {
        retrace(
            owner, false, known, [&](std::uint32_t region, Row row) { return memory(state, region)[row]; },
            [&](StateIndex index, Rows part) { enter_one(index, part); },
            [&](const Arrival& missing, Rows part) { arrive(missing, part); });
    } else if (state.parallel) {
        enter_inside(owner, {}, known);
    } else {
        split_by(
            evaluator_.arena(), known, [&](Row row) { return child_toward(owner, own[row]); },
            [&](StateIndex child, Rows part) { enter(child, {}, part); });
    }
    return evaluator_.filter(rows, [&](Row row) { return !knows(row); });
}

// Endings.

void Configuration::raise_endings(StateIndex final_state, Rows rows) {
    for (const Row row : rows) {
        StateIndex index = states_[final_state].parent;
        for (Ending ending = program_.states[final_state].ending; ending != Ending::None;) {
            const EventTypeId event_type = ending == Ending::Success ? EventTypes::done : EventTypes::failed;
            if (!states_[index].handlers_of(static_cast<EventKey>(event_type)).empty())
                evaluator_.raise(row, event_type, index, final_state, program_.states[final_state].where);
            index = states_[index].parent;
            ending = states_[index].parallel ? ending_of(index, row) : Ending::None;
        }
    }
}

Ending Configuration::ending_of(StateIndex index, Row row) const {
    const LinkedState& state = states_[index];
    const StateIndex innermost = evaluator_.region(state.region)[row];
    if (state.tree != nullptr) return Ending::None;
    if (!state.parallel)
        return states_[innermost].parent == index ? program_.states[innermost].ending : Ending::None;
    Ending worst = Ending::Success;
    for (StateIndex child = index + 1; child < state.end; child = states_[child].end) {
        if (!is_region(child)) continue;
        const Ending ending = ending_of_region(child, row);
        if (ending == Ending::None) return ending;
        worst = std::max(worst, ending);
    }
    return worst;
}

Ending Configuration::ending_of_region(StateIndex head, Row row) const {
    Ending ending = ending_of(head, row);
    const State& state = program_.states[head];
    if (!state.stack || !is_active(head, row)) return ending;
    for (WordPool::Id id = cells(state.stack)[row]; id != 0 && ending == Ending::None;) {
        const StackFrame frame(state, evaluator_.block().pool[id]);
        const State& suspended = program_.states[frame.region(state.region)];
        if (suspended.parent == head) ending = suspended.ending;
        id = frame.below();
    }
    return ending;
}

void Configuration::withdraw_endings(StateIndex index, StateIndex domain, Rows rows, Leaving how) {
    for (const Row row : rows) {
        HeldEndings endings;
        evaluator_.mailroom().withdraw_endings(row, index, endings);
        if (how == Leaving::Suspend && endings.bits != 0)
            top_frame(program_.states[domain], row).cell(*program_.states[index].endings) = endings.bits;
    }
}

void Configuration::hold_endings_of_faulted(Rows rows) {
    if (!evaluator_.environment().linked.awaits_endings) return;
    for (const Row row : rows) {
        if ((evaluator_.holds()[row] & hold::faulted) == 0) continue;
        for_each_inside(no_state, root_state, view_of(row), [&](StateIndex index) {
            if (!states_[index].awaits_ending) return;
            Word& cell = cells(program_.states[index].endings)[row];
            HeldEndings endings{cell};
            evaluator_.mailroom().withdraw_endings(row, index, endings);
            cell = endings.bits;
        });
    }
}

void Configuration::raise_held_endings(StateIndex outer, Rows rows) {
    if (!evaluator_.environment().linked.awaits_endings) return;
    for (const Row row : rows) {
        for_each_inside(outer, std::max(outer, root_state), view_of(row), [&](StateIndex index) {
            if (!states_[index].awaits_ending) return;
            const State& state = program_.states[index];
            HeldEndings{std::exchange(cells(state.endings)[row], 0)}.for_each(
                [&](EventTypeId ending) { evaluator_.raise(row, ending, index, index, state.where); });
        });
    }
}

// Faults.

void Configuration::halt_tasks_inside(StateIndex outer, const AgentView& view) {
    for_each_inside(outer, std::max(outer, root_state), view, [&](StateIndex index) {
        const State& state = program_.states[index];
        if (state.tree) trees_.halt_tasks(*states_[index].tree, view);
        if (!state.stack) return;
        for (WordPool::Id id = view.cell(*state.stack); id != 0;
             id = view.in_frame(state, id).frame().below())
            halt_tasks_inside(index, view.in_frame(state, id));
    });
}

// Uninterruptible states.

bool Configuration::holds_up(StateIndex outer, StateIndex source, Row row) const {
    bool found = false;
    for_each_region(program_.states[outer], [&](std::uint32_t region) {
        // The states that lie around `source` end the search, as `outer` does.
        for (StateIndex index = evaluator_.region(region)[row];
             !found && index > outer && !program_.contains(index, source); index = states_[index].parent)
            found = !program_.states[index].interruptible;
    });
    return found;
}

// Stacks.

std::uint32_t Configuration::stack_depth(StateIndex owner, Row row) const {
    const State& state = program_.states[owner];
    return cells(state.stack)[row] == 0 ? 0 : top_frame(state, row).depth();
}

void Configuration::push(StateIndex owner, Rows rows) {
    const State& state = program_.states[owner];
    WordPool& pool = evaluator_.block().pool;
    if (evaluator_.environment().linked.has_claimed_machines) park_claimed_machines(owner, rows);
    for (const Row row : rows) {
        const WordPool::Id id = pool.add(StackFrame::size(state));
        const StackFrame frame(state, pool[id]);
        frame.depth() = stack_depth(owner, row) + 1;
        frame.below() = std::exchange(cells(state.stack)[row], id);
        move_finished_steps(evaluator_, owner, row, 0, id);
        for_each_region(state,
                        [&](std::uint32_t region) { frame.region(region) = evaluator_.region(region)[row]; });
        for (std::uint32_t cell = state.inside.cells; cell < state.inside_end.cells; ++cell)
            frame.cell(cell) = cells(cell)[row];
        for (std::uint32_t clock = state.inside.clocks; clock < state.inside_end.clocks; ++clock)
            frame.set_clock(clock, shifted(clocks(clock)[row], -evaluator_.now()));
    }
    leave_inside(owner, owner, rows, Leaving::Suspend);
}

// A `pop` would resume them before their claims are granted again.
void Configuration::park_claimed_machines(StateIndex owner, Rows rows) {
    for (const Row& row : rows) {
        for_each_inside(owner, owner, view_of(row), [&](StateIndex index) {
            if (states_[index].tree != nullptr) trees_.park_machines(*states_[index].tree, {&row, 1});
        });
    }
}

void Configuration::pop(StateIndex owner, Rows rows) {
    restore(owner, rows, true);
    raise_held_endings(owner, rows);
}

void Configuration::restore(StateIndex owner, Rows rows, bool resuming) {
    const State& state = program_.states[owner];
    for (const Row row : rows) {
        const StackFrame frame = top_frame(state, row);
        move_finished_steps(evaluator_, owner, row, cells(state.stack)[row], 0);
        for (std::uint32_t cell = state.inside.cells; cell < state.inside_end.cells; ++cell)
            cells(cell)[row] = frame.cell(cell);
        for (std::uint32_t clock = state.inside.clocks; clock < state.inside_end.clocks; ++clock)
            clocks(clock)[row] = shifted(frame.clock(clock), evaluator_.now());
    }
    retrace(
        owner, true, rows,
        [&](std::uint32_t region, Row row) {
            return static_cast<StateIndex>(top_frame(state, row).region(region));
        },
        [&](StateIndex index, Rows part) {
            count(index, part, 1);
            set_innermost(index, part);
            if (!resuming) return;
            if (states_[index].tree != nullptr)
                trees_.interrupt(*states_[index].tree, detail::TaskPhase::Resume, part);
            evaluator_.run(states_[index].resume, part);
            start_new_timers(index, part);
        },
        [&](const Arrival& missing, Rows part) {
            if (missing.kind == Arrival::Kind::Inside) set_innermost(missing.state, part);
            if (resuming) arrive(missing, part);
        });
    for (const Row row : rows) {
        const Word below = top_frame(state, row).below();
        evaluator_.block().pool.remove(std::exchange(cells(state.stack)[row], below),
                                       StackFrame::size(state));
    }
}

void Configuration::exit_frames(StateIndex owner, StateIndex domain, Rows rows, Leaving how) {
    const Word* const tops = cells(program_.states[owner].stack);
    const Arena::Scope scope(evaluator_.arena());
    const Rows stacked = evaluator_.filter(rows, [&](Row row) { return tops[row] != 0; });
    for (RowList left(evaluator_.arena(), stacked); !left.empty();
         left.keep_if([&](Row row) { return tops[row] != 0; })) {
        restore(owner, left, false);
        // A history that returned to a pushed state would find nothing to pop.
        for (StateIndex outer = owner; outer != domain; outer = states_[outer].parent)
            remember(outer, owner, left);
        leave_region(owner, owner, domain, left, how);
    }
}

}  // namespace formic::runtime
