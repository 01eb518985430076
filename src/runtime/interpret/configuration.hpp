#pragma once

#include <span>

#include "runtime/agents/agent_view.hpp"
#include "runtime/agents/stack_frame.hpp"
#include "runtime/interpret/arrival.hpp"
#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

class TreeDriver;

/// Which states the rows of a block are in. It exits, enters, suspends and resumes them, and runs their code.
class Configuration {
public:
    using Targets = std::span<const StateIndex>;
    /// `Abandon` is an exit that runs no code.
    enum class Leaving : std::uint8_t { Exit, Suspend, Abandon };

    Configuration(Evaluator& evaluator, TreeDriver& trees)
        : evaluator_(evaluator),
          trees_(trees),
          program_(evaluator.environment().program),
          states_(evaluator.environment().linked.states.data()),
          watched_(evaluator.environment().linked.watches_states) {}

    void start(Rows rows) { enter(root_state, {}, rows); }
    void stop(Rows rows, Leaving how);
    void arrive(const Arrival& arrival, Rows rows);

    /// Leaves the active states inside `outer`. `known` is a state that all the rows are in.
    void leave_inside(StateIndex outer, StateIndex known, Rows rows, Leaving how) {
        const LinkedState& state = states_[known];
        if (state.leaf && state.region == states_[outer].region)
            return leave_from(known, outer, outer, rows, how);
        leave_region(outer, outer, outer, rows, how);
    }
    /// Makes `outer` the innermost active state, for code that looks between the exits and the enters.
    void show_inside_left(StateIndex outer, Rows rows) {
        if (watched_) set_innermost(outer, rows);
    }
    /// Enters states inside `outer`, down to the targets and on through the initial states.
    void enter_inside(StateIndex outer, Targets targets, Rows rows);

    void enter_machine(StateIndex machine, Rows rows) { enter(machine, {}, rows); }
    void exit_machine(StateIndex machine, Rows rows) {
        leave_whole_region(machine, states_[machine].parent, rows, Leaving::Exit);
    }

    /// Suspends the states inside `owner` onto its stack.
    void push(StateIndex owner, Rows rows);
    /// Resumes the top of the stack. Nothing inside `owner` may be active.
    void pop(StateIndex owner, Rows rows);
    /// Exits all that is suspended on the stack, as part of leaving what is inside `domain`.
    void unwind(StateIndex owner, StateIndex domain, Rows rows, Leaving how) {
        if (!states_[owner].plain && program_.states[owner].stack) exit_frames(owner, domain, rows, how);
    }

    /// Raises the `done` and `failed` that have waited for the active states inside `outer`, or for all of
    /// them with `no_state`.
    void raise_held_endings(StateIndex outer, Rows rows);
    /// Has the ends that those rows which have faulted cannot handle wait in their states.
    void hold_endings_of_faulted(Rows rows);
    /// Halts each task that is running or suspended, and leaves the states and trees as they are.
    void halt_tasks(Row row) { halt_tasks_inside(no_state, view_of(row)); }

    [[nodiscard]] bool is_active(StateIndex state, Row row) const {
        const StateIndex innermost = evaluator_.region(states_[state].region)[row];
        return state <= innermost && innermost < states_[state].end;
    }
    [[nodiscard]] std::uint32_t stack_depth(StateIndex owner, Row row) const;
    /// Whether the state is in a final child, or all its regions are.
    [[nodiscard]] Ending ending_of(StateIndex index, Row row) const;
    /// Where `back` leads among the children of `parent`.
    [[nodiscard]] StateIndex previous_child(StateIndex parent, Row row) const;
    /// Whether a state inside `outer` that `source` is not in is active and uninterruptible.
    [[nodiscard]] bool holds_up(StateIndex outer, StateIndex source, Row row) const;

private:
    void leave_region(StateIndex region_state, StateIndex outer, StateIndex domain, Rows rows, Leaving how);
    void leave_from(StateIndex innermost, StateIndex outer, StateIndex domain, Rows rows, Leaving how);
    /// Sees to the stack, the kept events and the tree of a state that is being left.
    void wind_up(StateIndex index, StateIndex domain, Rows rows, Leaving how);
    void leave_whole_region(StateIndex head, StateIndex domain, Rows rows, Leaving how);
    void leave_regions_of(StateIndex parallel, StateIndex end, StateIndex domain, Rows rows, Leaving how);
    /// Copies the regions of `from`, which is `owner` or lies inside it, into the memory of `owner`.
    void remember(StateIndex owner, StateIndex from, Rows rows);

    void enter(StateIndex index, Targets targets, Rows rows);
    /// `enter_inside` where there are regions, histories and the like.
    void enter_by_kind(StateIndex outer, Targets targets, Rows rows);
    void enter_one(StateIndex index, Rows rows);
    void note_entry(StateIndex index, Rows rows);
    void follow_initial(StateIndex index, StateIndex outer, Rows rows);
    /// Enters what `owner` remembers, and gives the rows for which that is nothing.
    Rows recall(StateIndex owner, History depth, Rows rows);
    /// Calls `reach` for each state inside `outer` that `innermost(region, row)` has active, in written
    /// order. Where a reload has left a gap, it calls `fill_in` with what is missing.
    template <class Innermost, class Reach, class FillIn>
    void retrace(StateIndex outer, bool into_machines, Rows rows, const Innermost& innermost,
                 const Reach& reach, const FillIn& fill_in);
    void start_new_timers(StateIndex index, Rows rows);
    void exit_frames(StateIndex owner, StateIndex domain, Rows rows, Leaving how);
    void park_claimed_machines(StateIndex owner, Rows rows);
    void restore(StateIndex owner, Rows rows, bool resuming);

    void raise_endings(StateIndex final_state, Rows rows);
    /// Unlike `ending_of`, it counts a final child that is suspended.
    [[nodiscard]] Ending ending_of_region(StateIndex head, Row row) const;
    /// For a state that is being left: a later visit must not get its ends, but a suspended one keeps them.
    void withdraw_endings(StateIndex index, StateIndex domain, Rows rows, Leaving how);
    void halt_tasks_inside(StateIndex outer, const AgentView& view);

    /// Calls `visit(state)` for the states that the view has inside `outer`, the inner ones first. `head` is
    /// `outer`, or the child of it that heads a region.
    template <class Visit>
    void for_each_inside(StateIndex outer, StateIndex head, const AgentView& view, const Visit& visit) const;
    [[nodiscard]] AgentView view_of(Row row) const {
        return {evaluator_.environment().table, evaluator_.block().first_row + row};
    }

    void set_innermost(StateIndex state, Rows rows) { set_region(states_[state].region, state, rows); }
    void set_region(std::uint32_t region, StateIndex innermost, Rows rows) {
        StateIndex* const states = evaluator_.region(region);
        auto* const state_groups =
            evaluator_.column<StateGroupIndex>(evaluator_.slots().state_groups + region);
        const StateGroupIndex state_group = states_[innermost].state_group;
        for (const Row row : rows) {
            states[row] = innermost;
            state_groups[row] = state_group;
        }
    }
    void count(StateIndex state, Rows rows, int sign) {
        Block& block = evaluator_.block();
        const auto change = static_cast<std::uint16_t>(sign * static_cast<int>(rows.size()));
        block.occupants[state] += change;
        block.state_group_sizes[states_[state].state_group] += change;
    }
    [[nodiscard]] StateIndex child_toward(StateIndex outer, StateIndex inner) const {
        while (states_[inner].parent != outer) inner = states_[inner].parent;
        return inner;
    }
    [[nodiscard]] bool is_region(StateIndex child) const {
        return program_.states[child].restores == History::None;
    }
    [[nodiscard]] Word* cells(std::optional<std::uint32_t> index) const {
        return evaluator_.column<Word>(evaluator_.slots().cells + index.value_or(0));
    }
    [[nodiscard]] Flicks* clocks(std::uint32_t index) const {
        return evaluator_.column<Flicks>(evaluator_.slots().clocks + index);
    }
    [[nodiscard]] StateIndex* memory(const State& owner, std::uint32_t region) const {
        return evaluator_.column<StateIndex>(evaluator_.slots().memories + owner.memory.value_or(0) +
                                             saved_region(owner, region));
    }
    [[nodiscard]] StackFrame top_frame(const State& owner, Row row) const {
        return {owner, evaluator_.block().pool[cells(owner.stack)[row]]};
    }

    Evaluator& evaluator_;
    TreeDriver& trees_;
    const ProgramData& program_;
    const LinkedState* states_;
    bool watched_;
};

}  // namespace formic::runtime
