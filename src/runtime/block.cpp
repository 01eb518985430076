#include "runtime/block.hpp"

namespace formic::runtime {
namespace {

// These must not depend on the processor, since they decide the order of host calls.
constexpr std::uint32_t fewest_swept_rows = 256;
constexpr std::uint32_t most_swept_leaves = 16;

}  // namespace

void Block::regroup(const LinkedProgram& linked, const Storage& storage, std::uint16_t* cursors) {
    const LinkedState* const table = linked.states.data();
    const ColumnSlots& slots = storage.slots();
    const std::uint16_t* const counts = occupants.data();
    const std::uint32_t regions = slots.region_count();
    std::uint16_t* const placed = cursors + linked.states.size();  // By region.
    for (std::uint32_t region = 0; region < regions; ++region) placed[region] = 0;
    Group* next = groups.data();
    std::uint32_t leaves = 0;
    for (std::uint32_t index = root_state, end = table[root_state].end; index < end;) {
        const LinkedState& state = table[index];
        const std::uint16_t count = counts[index];
        if (count == 0) {
            index = state.end;
            continue;
        }
        cursors[index] = placed[state.region];
        *next++ = {static_cast<StateIndex>(index), cursors[index], count};
        placed[state.region] += state.ends_region ? count : 0;
        leaves += state.ends_region ? 1 : 0;
        ++index;
    }
    groups.resize(static_cast<std::size_t>(next - groups.data()));
    regrouped = true;
    swept = counts[root_state] >= fewest_swept_rows && leaves <= most_swept_leaves * regions;
    if (swept) return;

    const std::uint32_t rows = std::min(block_rows, storage.rows() - first_row);
    for (std::uint32_t region = 0; region < regions; ++region) {
        const StateIndex* const states = storage.values<StateIndex>(slots.regions + region) + first_row;
        Row* const grouped = storage.values<Row>(slots.grouped + region) + first_row;
        cursors[no_state] = placed[region];
        for (std::uint32_t row = 0; row < rows; ++row)
            grouped[cursors[states[row]]++] = static_cast<Row>(row);
    }
}

}  // namespace formic::runtime
