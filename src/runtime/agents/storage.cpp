#include "runtime/agents/storage.hpp"

#include "base/time.hpp"
#include "runtime/agents/events.hpp"

namespace formic::runtime {

Storage::Storage(const ProgramData& program, std::uint32_t population, Allocator& allocator)
    : allocator_(allocator),
      slots_(program),
      free_rows_(allocator),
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
    const bool grown = std::all_of(columns_.begin(), columns_.end(), [&](Column& column) {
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
    for (auto* next = values<std::uint32_t>(slots_.generations);
         const std::uint32_t generation : generations) {
        *next++ = first_generation_ + generation;
        living_ += is_living(generation) ? 1 : 0;
    }
    std::copy(free_rows.begin(), free_rows.end(), free_rows_.extend(free_rows.size()));
}

// Columns are never given up, so those of the snapshot have the room. One that has been added since starts
// anew.
void Storage::copy(SnapshotStream& stream) {
    stream(roster_.rows, living_, free_rows_);
    const std::size_t count = stream.as_it_was(columns_.size());
    for (Slot slot = 0; slot < columns_.size(); ++slot) {
        Column& column = columns_[slot];
        if (slot >= slots_.grouped && slot < slots_.cells) {  // The blocks make these again.
            column.bytes.resize(std::size_t{round_up(rows(), mask_bits)} * column.width);
        } else if (slot < count && stream.as_it_was(column.width) != 0) {
            stream(column.bytes);
        } else {
            clear(column);
        }
    }
}

void Storage::clear(Column& column) const {
    column.bytes.resize(std::size_t{round_up(rows(), mask_bits)} * column.width);
    std::fill(column.bytes.begin(), column.bytes.end(), std::byte{0});
}

Agent Storage::promise() {
    if (free_rows_.empty()) return {rows() + promised_rows_++, first_generation_ + 1};
    const std::uint32_t row = free_rows_.back();
    free_rows_.pop_back();
    return {row, roster_.generations[row] + 1};
}

void Storage::claim(Agent promised) {
    ++living_;
    if (promised.row == rows()) {
        --promised_rows_;
        if (roster_.rows++ % mask_bits == 0) add_zeroed_rows();
    }
    values<std::uint32_t>(slots_.generations)[promised.row] = promised.generation;
}

void Storage::add_zeroed_rows() {
    for (Column& column : columns_) {
        const std::size_t bytes = std::size_t{mask_bits} * column.width;
        std::fill_n(column.bytes.extend(bytes), bytes, std::byte{0});
    }
}

void Storage::release(Agent agent) {
    --living_;
    if (!is_last(++values<std::uint32_t>(slots_.generations)[agent.row])) free_rows_.push_back(agent.row);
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
