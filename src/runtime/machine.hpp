#pragma once

#include <span>

#include "runtime/block.hpp"
#include "runtime/evaluator.hpp"

namespace formic::runtime {

/// The interpreter: takes lists of rows through the states of a behaviour. Each thread has its own.
class alignas(cache_line) Machine {
public:
    explicit Machine(const Environment& environment);

    /// Sets aside scratch memory for blocks of up to `rows` rows.
    [[nodiscard]] bool try_reserve(std::uint32_t rows);

    void tick(Block& block, bool tracing);
    /// Enters the root and the initial states.
    void start(Block& block, Rows rows);
    /// Exits every state.
    void stop(Block& block, Rows rows);

private:
    void open(Block& block);
    void regroup();
    Selection rows_in(const Group& group);

    void test_conditions();
    void test(const LinkedTransition& transition, Selection& rows);
    /// Drops the rows that have changed state in this step.
    Rows unsettled(Selection& rows);
    void update();

    void take(const LinkedTransition& transition, Rows rows);
    /// Exits the active states inside `outer`. All the rows are in `known`.
    void exit_inside(StateIndex outer, StateIndex known, Rows rows);
    void exit_from(StateIndex leaf, StateIndex outer, Rows rows);
    /// Enters the states of `path`, then the initial states inside the last.
    void enter(std::span<const StateIndex> path, Rows rows);
    void enter_state(StateIndex index, Rows rows);
    void set_active(StateIndex state, Rows rows) { evaluator_.fill(slots_.states, rows, state); }

    const ProgramData& program_;
    const LinkedProgram& linked_;
    const Storage& storage_;
    ColumnSlots slots_;
    Evaluator evaluator_;
    Block* block_ = nullptr;
    bool tracing_ = false;
    Buffer<std::uint16_t> cursors_;
    Buffer<std::uint8_t> settled_;  ///< By row.
    Buffer<Row> settled_rows_;
};

}  // namespace formic::runtime
