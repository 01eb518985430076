#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/agents/events.hpp"
#include "runtime/agents/finished_steps.hpp"
#include "runtime/agents/host_requests.hpp"
#include "runtime/agents/limits.hpp"
#include "runtime/agents/storage.hpp"
#include "runtime/agents/tasks.hpp"
#include "runtime/agents/turns.hpp"
#include "runtime/memory/buffer.hpp"

namespace formic::runtime {

struct TraceRecord {
    std::uint32_t order;  ///< Within the block's tick.
    Row row;
    StateIndex from;
    StateIndex to;
    const Transition* transition;
};

struct FaultRecord {
    Agent agent;
    StateIndex state;
    FaultKind kind;
    const Location* where;
};

/// A message that is due, and what orders it among those for its agent.
struct Delivery {
    Flicks due;
    std::uint64_t sender_rank;
    std::uint64_t serial;
    WordPool::Id event;
    Row row;
};

/// When a message in the outbox is due, if its delay does not count from the present.
struct ExactDue {
    Word place;  ///< Of its entry.
    Flicks due;
};

/// What `Pacing` keeps for a block.
struct TurnTimes {
    Flicks clock = 0;
    Flicks dt = 0;                 ///< Of the latest tick.
    std::uint32_t same_ticks = 0;  ///< How many have had that length, with no change to any agent's pace.
};

/// The rows of a block that have a state group.
struct RowGroup {
    StateGroupIndex state_group;
    std::uint16_t first;  ///< Their place in the region's column of grouped rows, if the block is listed.
    std::uint16_t count;
};

/// What a population keeps for each run of rows. One thread works on it at a time.
///
/// The groups follow from the columns of active states alone, with rows in ascending order. So they need no
/// saving, and the order of host calls does not depend on how the agents came to their states.
struct alignas(cache_line) Block {
    /// In place of an effect's index in `outbox`: a message that its receiver could no longer take.
    static constexpr Word undelivered = ~Word{0};

    Block(std::uint32_t start, std::uint32_t rows, Allocator& allocator)
        : first_row(start),
          capacity(rows),
          turns(rows / mask_bits, allocator),
          occupants(allocator),
          state_group_sizes(allocator),
          groups(allocator),
          taken(allocator),
          pool(allocator),
          tasks(allocator),
          finished_steps(allocator),
          inbox(allocator),
          outbox(allocator),
          outbox_order(allocator),
          effects_by_row(allocator),
          exact_dues(allocator),
          trace(allocator),
          faults(allocator),
          requests(allocator) {}

    /// How many of its rows are in use.
    [[nodiscard]] std::uint32_t rows_of(const Storage& storage) const {
        return std::min(capacity, storage.rows() - std::min(storage.rows(), first_row));
    }
    /// For one of its population's rows.
    [[nodiscard]] Row own(std::uint32_t row) const { return static_cast<Row>(row - first_row); }
    void copy(SnapshotStream& stream) {
        stream(held, turns, turn_times);
        if (held > 0) stream(held_rows);
        if (held == 0 && stream.restores()) held_rows = {};
        stream(occupants, state_group_sizes, transitions, pool, tasks, finished_steps);
        regrouped = regrouped && !stream.restores();
    }
    /// Gives the record of a new run of a task.
    WordPool::Id add_task(std::uint32_t words) {
        const WordPool::Id id = tasks.add(words);
        // Scrambled, since after a restore a stale token may point into the data of another run.
        TaskRecord::at(tasks, id) = {0, detail::TaskResult::None, false,
                                     ++tasks_started * 0x9E3779B97F4A7C15U};
        return id;
    }
    /// For a block whose rows are no longer in use.
    void clear();

    /// `holds` is the row's entry in that column.
    void set_holds(Row row, Holds& holds, Holds value) {
        held += (value != 0 ? 1 : 0) - (holds != 0 ? 1 : 0);
        holds = value;
        set_mark(held_rows.data(), row, value != 0);
    }
    /// Whether every row runs in this tick.
    [[nodiscard]] bool all_run() const { return held == 0 && turns.resting() == 0; }
    [[nodiscard]] bool runs(Row row) const { return !is_marked(held_rows.data(), row) && !turns.rests(row); }
    /// Whether the row may add to `outbox`, and if so counts that.
    bool admits_effect(Row row) {
        return outbox_order.size() < shared_effect_room || admits_effect_in_full_outbox(row);
    }
    bool admits_effect_in_full_outbox(Row row);
    /// Adds an entry to `outbox`, and gives the place for its values.
    Word* post(Word effect, Agent agent, std::uint32_t words) {
        outbox_order.push_back(std::uint64_t{agent.row} << 32U | outbox.size());
        Word* const entry = outbox.extend(2 + words);
        entry[0] = effect;
        entry[1] = agent.generation;
        return entry + 2;
    }
    void sort_outbox() const {
        if (!std::is_sorted(outbox_order.begin(), outbox_order.end()))
            std::sort(outbox_order.begin(), outbox_order.end());
    }
    [[nodiscard]] bool has_output() const {
        return !outbox.empty() || !trace.empty() || !faults.empty() || !requests.list.empty();
    }

    std::uint32_t first_row;
    std::uint32_t capacity;
    std::int32_t held = 0;  ///< How many rows are paused or have stopped.
    Turns turns;
    TurnTimes turn_times;
    /// Whether the groups are large enough to be swept through masks. If so, no lists are kept.
    bool swept = false;
    bool regrouped = true;
    Buffer<std::uint16_t> occupants;          ///< By state.
    Buffer<std::uint16_t> state_group_sizes;  ///< The same by state group.
    Buffer<RowGroup> groups;                  ///< Of the state groups that some rows have, parents first.
    std::uint64_t transitions = 0;
    Buffer<std::uint32_t>
        taken;  ///< How often each route was. It is empty unless a tool has given it a size.

    WordPool pool;  ///< Letters, and the frames of stacks.
    WordPool tasks;
    std::uint64_t tasks_started = 0;  ///< A restore leaves it, so that no token comes true again.
    FinishedSteps finished_steps;
    Buffer<Delivery> inbox;
    Buffer<Word> outbox;
    Buffer<std::uint64_t> outbox_order;    ///< For each entry, its agent's row and then its place.
    Buffer<std::uint32_t> effects_by_row;  ///< Empty unless the outbox is full.
    Buffer<ExactDue> exact_dues;           ///< In the order of their places.
    /// How many messages of this tick's inbox have waited for a paused agent. Answering them is no runaway.
    std::size_t waited = 0;
    Buffer<TraceRecord> trace;
    Buffer<FaultRecord> faults;
    std::vector<Diagnostic> told_faults;  ///< For those of `faults` that are `Told`.
    HostRequests requests;
    std::array<std::uint64_t, most_block_rows / mask_bits> held_rows{};
};

/// The blocks of one population's rows.
class Blocks {
public:
    Blocks(const Storage& storage, std::uint32_t rows_each, Allocator& allocator)
        : storage_(storage),
          shift_(static_cast<std::uint32_t>(std::countr_zero(rows_each))),
          allocator_(allocator) {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows, const ProgramData& program);
    /// From blocks that have the same rows. If those have another size, the records stay behind.
    void take_tasks_from(const Blocks& earlier) const;

    [[nodiscard]] std::uint32_t rows_each() const { return 1U << shift_; }
    [[nodiscard]] Block& of(std::uint32_t row) const { return *blocks_[row >> shift_]; }
    [[nodiscard]] std::span<const std::unique_ptr<Block>> in_use() const {
        return {blocks_.data(), (storage_.rows() + rows_each() - 1) >> shift_};
    }
    [[nodiscard, gnu::always_inline]] Holds holds(std::uint32_t row) const {
        const Block& block = of(row);
        if (block.all_run()) return 0;
        const Holds rests = block.turns.rests(block.own(row)) ? hold::between_turns : 0;
        return storage_.values<Holds>(storage_.slots().holds)[row] | rests;
    }
    void set_hold(std::uint32_t row, Holds reason, bool held) const {
        Holds& holds = storage_.values<Holds>(storage_.slots().holds)[row];
        of(row).set_holds(of(row).own(row), holds, held ? holds | reason : holds & ~reason);
    }

private:
    const Storage& storage_;
    std::uint32_t shift_;
    Allocator& allocator_;
    std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace formic::runtime
