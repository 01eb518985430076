#pragma once

#include <span>
#include <vector>

#include "runtime/agents/block.hpp"
#include "runtime/interpret/environment.hpp"
#include "runtime/link/lookahead.hpp"
#include "runtime/mail/mailroom.hpp"
#include "runtime/memory/arena.hpp"

namespace formic::runtime {

struct Walk;

/// Runs code for rows of one block at a time. Each thread has its own. Lists and masks that it gives are in
/// its arena.
class Evaluator {
public:
    explicit Evaluator(const Environment& environment);

    /// Sets aside scratch memory for blocks of up to `rows` rows.
    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    void open(Block& block);
    /// Tells an observer of the steps in the block that is open.
    void add_watcher(Observer& observer) { watchers_.push_back(&observer); }
    /// Streams the block's columns into the cache. Lists that each met them cold would wait for every line.
    void warm_columns() const;
    /// The same for the records of its tasks, which lie in no order.
    void warm_tasks() const;
    /// The same for some rows, which are about to go their separate ways.
    void warm_rows(Rows rows) const;

    void run(LinkedCode code, Selection& rows) {
        for (const LinkedStep& step : code) {
            if (const auto* const* routine = std::get_if<const Routine*>(&step)) [[likely]] {
                if (sweeps(**routine, rows)) {
                    sweep((*routine)->swept, rows.mask);
                } else {
                    run((*routine)->listed, list(rows));
                }
            } else {
                run_control(step, rows);
            }
        }
    }
    void run(LinkedCode code, Rows rows) {
        for (const LinkedStep& step : code) {
            if (const auto* const* routine = std::get_if<const Routine*>(&step)) {
                run((*routine)->listed, rows);
            } else {
                run_control(step, rows);
            }
        }
    }

    /// The rows that pass, in the same order.
    Selection select(const Routine& test, Selection& rows) {
        if (sweeps(test, rows)) {
            auto* const passed = arena_.take<std::uint64_t>(rows_ / mask_bits);
            test_all(test, passed);
            return {passed, environment_.kernels.intersect(passed, rows.mask, rows_, passed)};
        }
        const Rows listed = list(rows);
        frame_.hits = 0;
        frame_.hit_rows = arena_.take<Row>(rows.count);
        run(test.listed, listed);
        return Rows(frame_.hit_rows, frame_.hits);
    }
    /// Writes the rows that pass to one list and the others to another, and gives how many passed. The test
    /// must not be that of a deadline.
    std::size_t divide(const Routine& test, Rows rows, Row* passed, Row* failed) {
        frame_.hits = 0;
        frame_.hit_rows = passed;
        frame_.missed_rows = failed;
        run(test.listed, rows);
        frame_.missed_rows = nullptr;
        return frame_.hits;
    }
    /// Marks the rows of the whole block that pass.
    void test_all(const Routine& test, std::uint64_t* passed) {
        frame_.hit_mask = passed;
        sweep(test.swept, nullptr);
    }
    /// Keeps the rows that pass them all.
    void narrow(Tests tests, Selection& rows) {
        for (std::size_t i = 0; i < tests.size() && rows.count > 0; ++i) rows = select(*tests[i], rows);
    }
    /// The rows for which `wanted(row)`, in the same order.
    template <class Wanted>
    Rows filter(Rows rows, const Wanted& wanted) {
        Row* const kept = arena_.take<Row>(rows.size());
        std::size_t count = 0;
        for (const Row row : rows) {
            kept[count] = row;
            count += static_cast<std::size_t>(wanted(row));
        }
        return {kept, count};
    }
    /// `some` must have been selected from `all`.
    Selection without(Selection& all, Selection& some);
    /// The rows in which the column has a state from `first` to `last`.
    Selection mask_states(Slot slot, StateIndex first, StateIndex last);
    std::span<std::uint64_t> empty_mask();
    Selection selection_of(std::span<std::uint64_t> mask) const {
        return {mask.data(), environment_.kernels.intersect(mask.data(), mask.data(), rows_, mask.data())};
    }
    Selection in_both(const std::uint64_t* a, const std::uint64_t* b) {
        auto* const mask = arena_.take<std::uint64_t>(rows_ / mask_bits);
        return {mask, environment_.kernels.intersect(a, b, rows_, mask)};
    }
    [[nodiscard]] bool sweeps(const Routine& routine, const Selection& rows) const {
        return rows.mask != nullptr && rows.count * 256 > routine.sweep_from * rows_;
    }

    Rows list(Selection& rows) {
        if (rows.list == nullptr) [[unlikely]]
            list_mask(rows);
        return {rows.list, rows.count};
    }

    /// An array for each value, in step with `rows`. The pointers hold until the next call.
    void* const* pack(const Packed& values, Rows rows);
    /// The rows with a position and a radius from `arguments`.
    Askers askers(const Packed& arguments, Rows rows);
    /// Works out the values of a loop for up to `chunk_rows` pairs. `population` is as
    /// `Frame::elements_population`.
    void run_on_pairs(const LinkedLoop& loop, Rows rows, const std::array<Word*, 3>& elements,
                      std::uint32_t population, const Word** values);
    /// Calls a host function, with `batch.agents` filled in from the rows.
    void call_host(std::uint32_t function, Rows rows, detail::Batch batch);
    /// The list or map that a row's code means. `owner` is read only if the place has one.
    [[nodiscard]] Collection collection_at(const CollectionPlace& place, Row row, Agent owner) const;
    /// In step with `rows`.
    const std::int32_t* integers(const LinkedValue& value, Rows rows);
    const Flicks* durations(const LinkedTimer& timer, Rows rows);
    /// Sets the timer's deadline, counting from now.
    void arm(const LinkedTimer& timer, Rows rows);

    /// Queues an event for the row's own agent, and gives the place for its payload. Too many are a fault,
    /// and give null.
    Word* raise(Row row, EventTypeId event_type, StateIndex only, StateIndex state, const Location& where);
    void hold(Row row, Holds reason) { block_->set_holds(row, holds()[row], holds()[row] | reason); }
    void fault(Row row, FaultKind kind, StateIndex state, const Location& where);
    /// `told` is put at `where` unless it has a place of its own.
    void fault(Row row, Diagnostic told, StateIndex state, const Location& where);
    /// At one of `ProgramData::sites`. `describe(site)` is called only for the agent's first fault.
    template <class Describe>
    void fault_at(std::uint32_t site, Row row, const Describe& describe) {
        if ((holds()[row] & hold::faulted) != 0) return;
        const FaultSite& place = environment_.program.sites[site];
        fault(row, Diagnostic{describe(place)}, place.state, place.where);
    }
    [[nodiscard]] Holds* holds() const { return column<Holds>(slots_.holds); }
    [[nodiscard]] StateIndex* region(std::uint32_t index) const {
        return column<StateIndex>(slots_.regions + index);
    }

    template <class T>
    [[nodiscard]] T* column(Slot slot) const {
        return static_cast<T*>(table_[slot]);
    }
    template <class T>
    void fill(Slot slot, Rows rows, T value) const {
        T* const values = column<T>(slot);
        FORMIC_UNROLLED
        for (const Row row : rows) values[row] = value;
    }
    [[nodiscard]] Agent agent(Row row) const {
        return {frame_.block_start + row, column<std::uint32_t>(slots_.generations)[row]};
    }
    [[nodiscard]] Flicks now() const { return frame_.context->now; }
    [[nodiscard]] void* const* table() const { return table_.data(); }
    [[nodiscard]] Arena& arena() { return arena_; }
    [[nodiscard]] Lookahead& lookahead() { return lookahead_; }
    [[nodiscard]] Mailroom& mailroom() { return mailroom_; }
    [[nodiscard]] const std::vector<Observer*>& watchers() const { return watchers_; }
    [[nodiscard]] Block& block() const { return *block_; }
    [[nodiscard]] const Environment& environment() const { return environment_; }
    [[nodiscard]] const ColumnSlots& slots() const { return slots_; }
    /// How many rows of the block are in use, rounded up to whole words of a mask.
    [[nodiscard]] std::uint32_t rows() const { return rows_; }

private:
    void run(Instructions instructions, Rows rows) {
        for (std::size_t first = 0; first < rows.size(); first += chunk_rows) {
            frame_.first = static_cast<std::uint32_t>(first);
            frame_.count = static_cast<std::uint32_t>(std::min<std::size_t>(chunk_rows, rows.size() - first));
            frame_.rows = rows.data() + first;
            for (const Instruction& instruction : instructions) instruction.kernel(instruction, frame_);
        }
    }
    void sweep(Instructions instructions, const std::uint64_t* mask);
    void list_mask(Selection& rows);
    void run_control(const LinkedStep& step, Selection rows);
    void perform(const LinkedBranch& branch, Selection& rows);
    void perform(const LinkedCall& call, Selection& rows);
    void perform(const LinkedPost& post, Selection& rows);
    void perform(const LinkedAccess& access, Selection& selection);
    void perform(const LinkedLoop& loop, Selection& selection);
    void call_for_list(const LinkedCall& call, const CollectionShape& shape, Rows rows);
    /// Faults the row, and mends the result, if that is not of the query's enum.
    void check_enum(const LinkedCall& call, Row row, Word& result);
    void fault_in_call(std::uint32_t function, Row row, Diagnostic problem);
    [[nodiscard]] std::byte* local_collection(std::uint32_t index, Row row) const {
        return local_collections_[index] + std::size_t{row} * environment_.program.local_collections[index];
    }
    void reset(const Effect& effect, Rows rows) const;
    void show(const LinkedPost& post, Rows rows);
    void call_hook(const LinkedCall& call, Rows rows);
    /// Room for the results of a call, and then their way into its locals.
    Word* zeroed_results(std::optional<Type> type, Rows rows);
    void keep_results(const LinkedCall& call, std::optional<Type> type, const Word* results, Rows rows) const;
    void calculate(const LinkedCall& call, Rows rows);
    void sense(const LinkedCall& call, Rows rows);
    /// Whether no row's loop over so many elements can have too many rounds.
    [[nodiscard]] bool is_within_loop_limit(std::size_t elements, Rows rows) const;

    Environment environment_;
    ColumnSlots slots_;
    Block* block_ = nullptr;
    std::vector<Observer*> watchers_;
    Mailroom mailroom_{environment_.table, environment_.linked.reacts, environment_.allocator};
    Frame frame_;
    Lookahead lookahead_{environment_.table.storage(), environment_.table.block_rows(),
                         environment_.linked.swept_columns};
    std::vector<void*> table_;
    Buffer<Word> scratch_;
    Buffer<std::byte> collection_scratch_{environment_.allocator};
    std::vector<std::byte*> local_collections_;
    const Walk* walks_ = nullptr;  ///< By row. Null outside a loop.
    Arena arena_;
    std::uint32_t rows_ = 0;
    std::uint32_t storage_version_ = 0;
};

}  // namespace formic::runtime
