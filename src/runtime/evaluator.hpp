#pragma once

#include <span>
#include <vector>

#include <formic/host_function.hpp>

#include "runtime/arena.hpp"
#include "runtime/linked.hpp"

namespace formic::runtime {

/// What one population's code runs against.
struct Environment {
    const ProgramData& program;
    const LinkedProgram& linked;
    const KernelSet& kernels;
    const Storage& storage;
    const std::vector<detail::HostFunction>& host;
    const std::vector<RemoteColumn>& remotes;
    const Surroundings& surroundings;
    Allocator& allocator;
};

/// Runs code for rows of one block at a time. Each thread has its own. Lists and masks that it gives are in
/// its arena.
class Evaluator {
public:
    explicit Evaluator(const Environment& environment);

    /// Sets aside scratch memory for blocks of up to `rows` rows.
    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    void open_block(std::uint32_t first_row);
    /// Streams the block's columns into the cache. Lists that each met them cold would wait for every line.
    void warm_columns() const;

    void run(const LinkedCode& code, Selection& rows) {
        for (const LinkedStep& step : code) {
            if (const auto* routine = std::get_if<Routine>(&step.action)) [[likely]] {
                sweeps(*routine, rows) ? sweep(routine->swept, rows.mask) : run(routine->listed, list(rows));
            } else {
                run_control(step, rows);
            }
        }
    }
    void run(const LinkedCode& code, Rows rows) {
        Selection selection(rows);
        run(code, selection);
    }

    /// The rows that pass, in the same order.
    Selection select(const Routine& test, Selection& rows) {
        frame_.hits = 0;
        if (sweeps(test, rows)) {
            frame_.hit_mask = arena_.take<std::uint64_t>(rows_ / mask_bits);
            sweep(test.swept, rows.mask);
            return {frame_.hit_mask, frame_.hits};
        }
        const Rows listed = list(rows);
        frame_.hit_rows = arena_.take<Row>(rows.count);
        run(test.listed, listed);
        return Rows(frame_.hit_rows, frame_.hits);
    }
    Selection select(const Tests& tests, Selection& rows) {
        if (tests.empty()) return rows;
        Selection passed = select(tests[0], rows);
        for (std::size_t i = 1; i < tests.size() && passed.count > 0; ++i) passed = select(tests[i], passed);
        return passed;
    }
    /// `some` must have been selected from `all`.
    Selection without(Selection& all, Selection& some);
    /// The rows in which the column has a state from `first` to `last`.
    Selection mask_states(Slot slot, StateIndex first, StateIndex last);

    Rows list(Selection& rows) {
        if (rows.list == nullptr) [[unlikely]]
            list_mask(rows);
        return {rows.list, rows.count};
    }

    /// An array for each value, in step with `rows`. The pointers hold until the next call.
    void* const* pack(const Packed& values, Rows rows);
    /// Sets a clock to the time that is `duration` from now.
    void set_deadline(Slot clock, const Duration& duration, Rows rows);

    template <class T>
    [[nodiscard]] T* column(Slot slot) const {
        return static_cast<T*>(table_[slot]);
    }
    template <class T>
    void fill(Slot slot, Rows rows, T value) const {
        T* const values = column<T>(slot);
        for (const Row row : rows) values[row] = value;
    }
    [[nodiscard]] Agent agent(Row row) const {
        return {frame_.block_start + row,
                column<std::uint32_t>(environment_.storage.slots().generations)[row]};
    }
    [[nodiscard]] Flicks now() const { return frame_.surroundings->now; }
    [[nodiscard]] Arena& arena() { return arena_; }
    /// How many rows of the block are in use, rounded up to whole words of a mask.
    [[nodiscard]] std::uint32_t rows() const { return rows_; }

private:
    [[nodiscard]] bool sweeps(const Routine& routine, const Selection& rows) const {
        return rows.mask != nullptr && rows.count * 256 > routine.sweep_from * rows_;
    }
    void run(std::span<const Instruction> instructions, Rows rows) {
        for (std::size_t first = 0; first < rows.size(); first += chunk_rows) {
            frame_.first = static_cast<std::uint32_t>(first);
            frame_.count = static_cast<std::uint32_t>(std::min<std::size_t>(chunk_rows, rows.size() - first));
            frame_.rows = rows.data() + first;
            for (const Instruction& instruction : instructions) instruction.kernel(instruction, frame_);
        }
    }
    void sweep(std::span<const Instruction> instructions, const std::uint64_t* mask);
    void list_mask(Selection& rows);
    void run_control(const LinkedStep& step, Selection rows);
    void perform(const LinkedBranch& branch, Selection& rows);
    void perform(const LinkedCall& call, Selection& rows);

    Environment environment_;
    Frame frame_;
    std::vector<void*> table_;
    Buffer<Word> scratch_;
    Arena arena_;
    std::uint32_t rows_ = 0;
    std::uint32_t storage_version_ = 0;
};

}  // namespace formic::runtime
