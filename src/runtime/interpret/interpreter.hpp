#pragma once

#include "runtime/interpret/beats.hpp"
#include "runtime/interpret/dispatcher.hpp"
#include "runtime/interpret/row_groups.hpp"
#include "runtime/interpret/tree_driver.hpp"
#include "runtime/mail/exact_mail.hpp"

namespace formic::runtime {

/// Takes the rows of a block through the steps of a tick. Each thread has its own.
class alignas(cache_line) Interpreter {
public:
    explicit Interpreter(const Environment& environment);

    /// Sets aside scratch memory for blocks of up to `rows` rows.
    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    /// Takes on the scratch memory that another has had to add.
    void keep_up_with(Interpreter& other) {
        evaluator_.arena().keep_up_with(other.evaluator_.arena());
        dispatcher_.keep_up_with(other.dispatcher_);
    }
    [[nodiscard]] Evaluator& evaluator() { return evaluator_; }
    [[nodiscard]] const Stepper& stepper() const { return stepper_; }

    /// `following_row` is the first of the block that this thread is likely to have next.
    void tick(Block& block, std::uint32_t following_row);
    /// Gives the rows, which have not started, the `initial` of each variable that they were given no value
    /// for.
    void initialize(Block& block, Rows rows);
    /// Runs one of `ProgramData::initializers`, whatever the variable holds.
    void initialize(Block& block, Rows rows, std::uint32_t initializer);
    /// Enters the root and the initial states.
    void start(Block& block, Rows rows);
    /// Completes the states that a reload has put the rows in.
    void arrive(Block& block, std::span<const Arrival> arrivals, Rows rows);
    /// Runs an `exit` or a `finally` for a patch, and changes no state.
    void depart(Block& block, Row row, const Cleanup& cleanup, std::vector<LooseEvent>& raised);
    /// Has the row handle events that were kept for a state which holds them up no longer.
    void release(Block& block, Row row, std::span<const LooseEvent> events);
    /// Exits every state, and enters the root and the initial states.
    void restart(Block& block, Row row);
    /// Exits every state. Without `runs_code`, as for a faulted agent, it only halts the tasks.
    void stop(Block& block, Rows rows, bool runs_code);
    /// For rows that have been faulted from outside the interpreter.
    void halt_tasks(Block& block, Rows rows);

private:
    void open(Block& block);
    /// Of the agents in the block's `faults`, from that place on.
    void halt_tasks_of_faulted(std::size_t first);
    void regroup();
    Selection running_and_intact(const LinkedStateGroup& state_group, Selection rows);

    void handle_messages(Block& block);
    void settle_immediates();
    void follow_plans(const RowPlans& plans);
    void test_conditions();
    Selection first_test(const Routine& test, Selection rows);
    /// Goes on with the rows that have passed the first test of a state group's condition.
    void follow_up(const LinkedStateGroup& state_group, std::size_t condition, Selection& passed);
    /// Those of the rows that have raised an event.
    void settle_waiting(Rows rows);
    void fire(const LinkedTransition& transition, Rows rows);
    void update();

    const LinkedProgram& linked_;
    Evaluator evaluator_;
    Configuration configuration_{evaluator_, trees_};
    Stepper stepper_{evaluator_, configuration_};
    Dispatcher dispatcher_{evaluator_, configuration_, stepper_};
    TreeDriver trees_{evaluator_, configuration_, stepper_};
    ExactMail exact_mail_{evaluator_.environment().table, evaluator_.environment().context,
                          evaluator_.environment().allocator};
    Beats beats_{evaluator_, configuration_, stepper_, dispatcher_};
    RowGroups groups_{evaluator_};
    Buffer<std::uint64_t> due_;  ///< The rows that passed `due_clock_` in this step.
    const Routine* due_clock_ = nullptr;
};

}  // namespace formic::runtime
