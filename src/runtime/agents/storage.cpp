#include "runtime/agents/storage.hpp"

#include <numeric>

#include "base/time.hpp"
#include "runtime/agents/events.hpp"

namespace formic::runtime {
namespace {

/// What it adds is zeros.
template <class T>
void resize_with_zeros(Buffer<T>& buffer, std::size_t size) {
    const std::size_t kept = std::min(size, buffer.size());
    buffer.resize(size);
    std::fill(buffer.begin() + kept, buffer.end(), T{});
}

}  // namespace

Storage::Storage(const ProgramData& program, std::uint32_t population, Allocator& allocator)
    : allocator_(allocator),
      slots_(program),
      free_rows_(allocator),
      retired_rows_(allocator),
      occupancy_(allocator),
      first_generation_((population + 1) << population_shift) {
    while (columns_.size() < slots_.count) columns_.push_back({Buffer<std::byte>(allocator_)});
    for (Slot slot = 0; const Variable& variable : program.variables) {
        const bool shared = variable.role == Role::Param || variable.role == Role::Global;
        columns_[slot++].width = shared ? 0 : variable.width();
    }
    const auto set_widths = [&](Slot first, Slot end, std::uint32_t width) {
        for (Slot slot = first; slot < end; ++slot) columns_[slot].width = width;
    };
    set_widths(slots_.clocks, slots_.regions, sizeof(Flicks));
    set_widths(slots_.regions, slots_.grouped, sizeof(StateIndex));
    set_widths(slots_.grouped, slots_.cells, sizeof(Row));
    set_widths(slots_.cells, slots_.memories, sizeof(Word));
    set_widths(slots_.memories, slots_.kept, sizeof(StateIndex));
    if (std::ranges::any_of(program.states, &State::keeps_events))
        columns_[slots_.kept].width = sizeof(EventQueue);
    if (!program.members.empty()) set_widths(slots_.squad, slots_.user_value, sizeof(Word));
    if (std::any_of(program.nodes.begin(), program.nodes.end(),
                    [](const Node& node) { return node.op == Op::Leader || node.op == Op::SlotFromOne; })) {
        columns_[slots_.leader].width = sizeof(Agent);
        columns_[slots_.squad_slot].width = sizeof(std::uint32_t);
    }
    columns_[slots_.holds].width = sizeof(Holds);
    columns_[slots_.generations].width = sizeof(std::uint32_t);
}

std::optional<Slot> Storage::try_new_column(std::uint32_t width) {
    const auto slot = static_cast<Slot>(columns_.size());
    columns_.push_back({Buffer<std::byte>(allocator_)});
    if (try_add_column(slot, width)) return slot;
    columns_.pop_back();
    return std::nullopt;
}

bool Storage::try_add_column(Slot slot, std::uint32_t width) {
    Column& column = columns_[slot];
    if (!column.bytes.try_reserve(std::size_t{capacity_} * width)) return false;
    column.width = width;
    clear(column);
    refresh_views();
    return true;
}

bool Storage::try_reserve(std::uint32_t rows) {
    const std::uint32_t capacity = round_up(rows, mask_bits);
    if (capacity <= capacity_) return true;
    const bool grown = occupancy_.try_reserve(capacity / mask_bits) &&
                       std::all_of(columns_.begin(), columns_.end(), [&](Column& column) {
                           return column.bytes.try_reserve(std::size_t{capacity} * column.width);
                       });
    if (grown) capacity_ = capacity;
    refresh_views();
    return grown;
}

void Storage::refresh_views() {
    for (const auto& [slot, view] : views_) view->data = columns_[slot].bytes.data();
    roster_.generations = values<std::uint32_t>(slots_.generations);
    ++version_;
}

void Storage::lend(Slot variable, detail::ColumnView& view) {
    view.data = columns_[variable].bytes.data();
    view.roster = &roster_;
    views_.emplace_back(variable, &view);
}

void Storage::put_back(std::span<const std::uint32_t> generations, std::span<const std::uint32_t> free_rows) {
    roster_.rows = static_cast<std::uint32_t>(generations.size());
    for (Column& column : columns_) clear(column);
    resize_with_zeros(occupancy_, round_up(rows(), mask_bits) / mask_bits);
    auto* const column = values<std::uint32_t>(slots_.generations);
    for (const std::uint32_t row : free_rows) {
        column[row] = first_generation_ + generations[row];
        free_rows_.push(row, generations[row]);
    }
    for (std::uint32_t row = 0; row < rows(); ++row) {
        if (is_living(generations[row])) {
            column[row] = first_generation_ + generations[row];
            ++occupancy_[row / mask_bits];
        } else if (column[row] == 0) {
            column[row] = first_generation_ + last_generation;
            retired_rows_.push_back(row);
        }
    }
    living_ = living_in(0, rows());
}

std::uint32_t Storage::living_in(std::uint32_t first, std::uint32_t end) const {
    return std::accumulate(occupancy_.begin() + first / mask_bits,
                           occupancy_.begin() + round_up(end, mask_bits) / mask_bits, 0U);
}

std::uint32_t Storage::next_occupied(std::uint32_t row) const {
    const std::uint8_t* const found = std::find_if(occupancy_.begin() + row / mask_bits, occupancy_.end(),
                                                   [](std::uint8_t count) { return count != 0; });
    return static_cast<std::uint32_t>(found - occupancy_.begin()) * mask_bits;
}

std::uint32_t Storage::next_vacant(std::uint32_t row) const {
    if (living_ == rows()) return round_up(rows(), mask_bits);
    const std::uint8_t* const found = std::find(occupancy_.begin() + row / mask_bits, occupancy_.end(), 0);
    return static_cast<std::uint32_t>(found - occupancy_.begin()) * mask_bits;
}

// Columns are never given up, so those of the snapshot have the room. One that has been added since starts
// anew.
void Storage::copy(SnapshotStream& stream) {
    stream(roster_.rows, living_, retired_rows_);
    const std::span changed = free_rows_.copy(stream);
    const std::size_t padded_rows = round_up(rows(), mask_bits);
    const std::size_t count = stream.as_it_was(columns_.size());
    resize_with_zeros(occupancy_, padded_rows / mask_bits);
    for (Slot slot = 0; slot < columns_.size(); ++slot) {
        Column& column = columns_[slot];
        const bool is_derived =
            slot >= slots_.grouped && slot < slots_.cells;  // The blocks make these again.
        column.is_in_snapshot = !is_derived && slot < count && stream.as_it_was(column.width) != 0;
        if (is_derived || column.is_in_snapshot) {
            resize_with_zeros(column.bytes, padded_rows * column.width);
        } else {
            clear(column);
        }
    }
    copy_occupied_rows(stream);
    if (stream.restores()) put_back_dead_generations(changed);
}

void Storage::copy_occupied_rows(SnapshotStream& stream) {
    const std::uint32_t padded_rows = round_up(rows(), mask_bits);
    for (std::uint32_t end = 0; end < padded_rows;) {
        const std::uint32_t first = stream.as_it_was(stream.restores() ? 0 : next_occupied(end));
        if (stream.restores()) vacate(end, first);
        end = stream.as_it_was(stream.restores() ? 0 : next_vacant(first));
        stream.copy_bytes(occupancy_.data() + first / mask_bits, (end - first) / mask_bits);
        for (Slot slot = 0; slot < columns_.size(); ++slot) {
            if (columns_[slot].is_in_snapshot)
                stream.copy_bytes(at(slot, first), std::size_t{end - first} * width(slot));
        }
    }
}

void Storage::vacate(std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t row = first; row < end; row += mask_bits) {
        if (occupancy_[row / mask_bits] == 0) continue;
        occupancy_[row / mask_bits] = 0;
        for (Slot slot = 0; slot < columns_.size(); ++slot) {
            if (slot != slots_.generations) std::fill(at(slot, row), at(slot, row + mask_bits), std::byte{0});
        }
    }
}

void Storage::put_back_dead_generations(std::span<const FreeRows::Run> changed) const {
    auto* const generations = values<std::uint32_t>(slots_.generations);
    for (const FreeRows::Run& run : changed) {
        const auto count = static_cast<std::uint32_t>(run.count);
        std::fill_n(generations + std::min(run.row(0), run.row(count - 1)), count,
                    first_generation_ + static_cast<std::uint32_t>(run.generation));
    }
    for (const std::uint32_t row : retired_rows_) generations[row] = first_generation_ + last_generation;
    std::fill(generations + rows(), generations + round_up(rows(), mask_bits), 0);
}

void Storage::clear(Column& column) const {
    column.bytes.resize(std::size_t{round_up(rows(), mask_bits)} * column.width);
    std::fill(column.bytes.begin(), column.bytes.end(), std::byte{0});
}

Agent Storage::promise() {
    if (free_rows_.empty()) return {rows() + promised_rows_++, first_generation_ + 1};
    const std::uint32_t row = free_rows_.pop();
    return {row, roster_.generations[row] + 1};
}

void Storage::claim(Agent promised) {
    ++living_;
    if (promised.row == rows()) {
        --promised_rows_;
        if (roster_.rows++ % mask_bits == 0) add_zeroed_rows();
    }
    values<std::uint32_t>(slots_.generations)[promised.row] = promised.generation;
    ++occupancy_[promised.row / mask_bits];
}

void Storage::add_zeroed_rows() {
    occupancy_.push_back(0);
    for (Column& column : columns_) {
        const std::size_t bytes = std::size_t{mask_bits} * column.width;
        std::fill_n(column.bytes.extend(bytes), bytes, std::byte{0});
    }
}

void Storage::release(Agent agent) {
    --living_;
    --occupancy_[agent.row / mask_bits];
    const std::uint32_t generation = ++values<std::uint32_t>(slots_.generations)[agent.row];
    if (is_last(generation)) {
        retired_rows_.push_back(agent.row);
    } else {
        free_rows_.push(agent.row, generation - first_generation_);
    }
}

Value Storage::read(Slot slot, std::uint32_t row, Type type) const {
    Value::Bits bits{};
    std::memcpy(bits.data(), at(slot, row), width(slot));
    return {type, bits};
}

Agent Storage::agent_at(std::size_t row) const {
    if (row >= rows() || !is_living(roster_.generations[row])) return {};
    return {static_cast<std::uint32_t>(row), roster_.generations[row]};
}

}  // namespace formic::runtime
