#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include <formic/column.hpp>

#include "program/program_data.hpp"
#include "runtime/agents/free_rows.hpp"
#include "runtime/agents/handles.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/memory/rows.hpp"
#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// Why an agent does not run. With none of these it does.
using Holds = std::uint16_t;
namespace hold {
inline constexpr Holds paused = 1;
inline constexpr Holds between_turns = 2;  ///< It is in the block's `Turns`, and never in the column.
inline constexpr Holds finished = 4;
inline constexpr Holds faulted = 8;
inline constexpr Holds stopped = finished | faulted;
}  // namespace hold

/// Where each column of a population is, in its storage and in a `Frame`'s table. Variables come first.
struct ColumnSlots {
    explicit ColumnSlots(const ProgramData& program)
        : clocks(static_cast<Slot>(program.variables.size())),
          cooldowns(clocks + program.workspace.clocks),
          regions(cooldowns + program.cooldowns),
          state_groups(regions + program.workspace.regions),
          grouped(state_groups + program.workspace.regions),
          cells(grouped + program.workspace.regions),
          memories(cells + program.workspace.cells),
          kept(memories + program.memories),
          holds(kept + 1),
          dt(holds + 1),
          leader(dt + 1),
          squad_slot(leader + 1),
          squad(squad_slot + 1),
          squad_size(squad + 1),
          user_value(squad_size + 1),
          generations(user_value + 1),
          count(generations + 1) {}

    [[nodiscard]] std::uint32_t region_count() const { return state_groups - regions; }

    Slot clocks;
    Slot cooldowns;
    Slot regions;       ///< For each region, its innermost active state.
    Slot state_groups;  ///< For each region, the state group of that state.
    Slot grouped;       ///< For each region, each block's rows in the order of those state groups.
    Slot cells;
    Slot memories;
    Slot kept;  ///< The events that wait for a state to be left, if there is one that keeps them.
    Slot holds;
    Slot dt;  ///< There is a column only once agents differ in it.
    // There are these two if its agents can be members, or if its code reads them.
    Slot leader;
    Slot squad_slot;  ///< From 1.
    Slot squad;       ///< The `SlotList` of its members, if it has `members`.
    Slot squad_size;
    Slot user_value;  ///< 64 bits. There is a column only once the host has set one.
    Slot generations;
    Slot count;
};

inline Error no_memory_for_column() {
    return Error("there is no memory for another column");
}

/// A population's columns, and which of their rows hold agents.
class Storage {
public:
    static constexpr std::uint32_t max_rows = 1U << 26U;
    /// Of a retired row, without the number of the population.
    static constexpr std::uint32_t last_generation = (1U << population_shift) - 2;

    Storage(const ProgramData& program, std::uint32_t population, Allocator& allocator);

    /// Adds a column, or gives a param one. It starts as zeros.
    [[nodiscard]] bool try_add_column(Slot slot, std::uint32_t width);
    /// The same, in a slot after those of `ColumnSlots`.
    [[nodiscard]] std::optional<Slot> try_new_column(std::uint32_t width);
    [[nodiscard]] bool try_reserve(std::uint32_t rows);

    /// Sets aside a free row with a new generation. No column changes.
    Agent promise();
    /// Brings promised agents to life, in the order of their promises. There must be room for the row.
    void claim(Agent promised);
    [[nodiscard]] bool is_next_in_its_row(Agent agent) const {
        return agent.generation ==
               (agent.row < rows() ? roster_.generations[agent.row] : first_generation_) + 1;
    }
    [[nodiscard]] bool is_full() const { return free_rows_.empty() && rows() + promised_rows_ >= max_rows; }
    void release(Agent agent);
    /// A row is retired rather than let an old handle come true again.
    static bool is_last(std::uint32_t generation) {
        return generation % (1U << population_shift) == last_generation;
    }

    /// Fills an empty storage, that has the room, with rows of zeros. The generations count from 0.
    void put_back(std::span<const std::uint32_t> generations, std::span<const std::uint32_t> free_rows);
    /// It leaves out what is not `for_each_occupied`, so a restore may leave other values in free rows.
    void copy(SnapshotStream& stream);
    /// Keeps the view pointed at a variable's column from now on.
    void lend(Slot variable, detail::ColumnView& view);

    [[nodiscard]] bool has(Slot slot) const { return columns_[slot].width != 0; }
    [[nodiscard]] std::uint32_t width(Slot slot) const { return columns_[slot].width; }
    [[nodiscard]] std::byte* at(Slot slot, std::size_t row) const {
        return columns_[slot].bytes.data() + row * columns_[slot].width;
    }
    template <class T>
    [[nodiscard]] T* values(Slot slot) const {
        return reinterpret_cast<T*>(columns_[slot].bytes.data());
    }
    [[nodiscard]] Value read(Slot slot, std::uint32_t row, Type type) const;
    void write(Slot slot, std::uint32_t row, const Value& value) const {
        std::byte* const to = at(slot, row);
        if (width(slot) == sizeof(Word)) {
            std::memcpy(to, value.bits().data(), sizeof(Word));  // The usual case, without a call.
        } else {
            std::memcpy(to, value.bits().data(), width(slot));
        }
    }

    [[nodiscard]] const ColumnSlots& slots() const { return slots_; }
    [[nodiscard]] const detail::RosterView& roster() const { return roster_; }
    [[nodiscard]] Agent agent_at(std::size_t row) const;
    [[nodiscard]] std::uint32_t rows() const { return roster_.rows; }
    [[nodiscard]] std::uint32_t living() const { return living_; }
    [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
    [[nodiscard]] const FreeRows& free_rows() const { return free_rows_; }
    /// Those that are neither alive nor free, in no particular order.
    [[nodiscard]] std::span<const std::uint32_t> retired_rows() const { return retired_rows_.span(); }
    /// How many agents live from `first`, which is a multiple of `mask_bits`, up to another or to `rows()`.
    [[nodiscard]] std::uint32_t living_in(std::uint32_t first, std::uint32_t end) const;
    /// Calls `visit(first, end)` for ascending ranges of rows that have all the living agents. It leaves out
    /// each group of `mask_bits` rows that has none.
    template <class Visit>
    void for_each_occupied(const Visit& visit) const {
        for (std::uint32_t first = next_occupied(0); first < rows();) {
            const std::uint32_t end = next_vacant(first);
            visit(first, std::min(end, rows()));
            first = next_occupied(end);
        }
    }
    /// Changes whenever a column moves.
    [[nodiscard]] std::uint32_t version() const { return version_; }

private:
    struct Column {
        Buffer<std::byte> bytes;
        std::uint32_t width = 0;
        bool is_in_snapshot = false;  ///< For use within `copy`.
    };

    // These take and give multiples of `mask_bits`, and give the end of the columns if there is no such
    // group.
    [[nodiscard]] std::uint32_t next_occupied(std::uint32_t row) const;
    [[nodiscard]] std::uint32_t next_vacant(std::uint32_t row) const;

    void copy_occupied_rows(SnapshotStream& stream);
    /// Makes zeros of the groups of rows that have agents, but for their generations.
    void vacate(std::uint32_t first, std::uint32_t end);
    /// `changed` are the only free rows whose generations may be wrong.
    void put_back_dead_generations(std::span<const FreeRows::Run> changed) const;

    void clear(Column& column) const;
    void refresh_views();
    void add_zeroed_rows();

    Allocator& allocator_;
    ColumnSlots slots_;
    std::vector<Column> columns_;
    std::vector<std::pair<Slot, detail::ColumnView*>> views_;
    detail::RosterView roster_;
    FreeRows free_rows_;
    Buffer<std::uint32_t> retired_rows_;
    Buffer<std::uint8_t> occupancy_;  ///< For each `mask_bits` rows, how many agents live there.
    std::uint32_t first_generation_;
    std::uint32_t living_ = 0;
    std::uint32_t promised_rows_ = 0;  ///< Past `rows()`.
    std::uint32_t capacity_ = 0;
    std::uint32_t version_ = 0;
};

}  // namespace formic::runtime
