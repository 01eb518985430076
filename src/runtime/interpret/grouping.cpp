#include "runtime/interpret/grouping.hpp"

namespace formic::runtime {
namespace {

// These must not depend on the processor, since they decide the order of host calls.
constexpr std::uint32_t fewest_swept_rows = 256;
constexpr std::uint32_t most_swept_leaves = 16;

}  // namespace

void group_rows(Block& block, const LinkedProgram& linked, const Storage& storage, std::uint16_t* cursors) {
    const LinkedStateGroup* const table = linked.state_groups.data();
    const ColumnSlots& slots = storage.slots();
    const std::uint16_t* const counts = block.state_group_sizes.data();
    const std::uint32_t regions = slots.region_count();
    std::uint16_t* const placed = cursors + linked.state_groups.size();  // By region.
    for (std::uint32_t region = 0; region < regions; ++region) placed[region] = 0;
    RowGroup* next = block.groups.data();
    std::uint32_t leaves = 0;
    for (std::uint32_t index = root_state_group, end = table[root_state_group].end; index < end;) {
        const LinkedStateGroup& state_group = table[index];
        const std::uint16_t count = counts[index];
        if (count == 0) {
            index = state_group.end;
            continue;
        }
        cursors[index] = placed[state_group.region];
        *next++ = {static_cast<StateGroupIndex>(index), cursors[index], count};
        placed[state_group.region] += state_group.ends_region ? count : 0;
        leaves += state_group.ends_region ? 1 : 0;
        ++index;
    }
    block.groups.resize(static_cast<std::size_t>(next - block.groups.data()));
    block.regrouped = true;
    block.swept = counts[root_state_group] >= fewest_swept_rows && leaves <= most_swept_leaves * regions;
    if (block.swept) return;

    const std::uint32_t rows = std::min(block_rows, storage.rows() - block.first_row);
    for (std::uint32_t region = 0; region < regions; ++region) {
        const StateGroupIndex* const state_groups =
            storage.values<StateGroupIndex>(slots.state_groups + region) + block.first_row;
        Row* const grouped = storage.values<Row>(slots.grouped + region) + block.first_row;
        cursors[no_state_group] = placed[region];
        for (std::uint32_t row = 0; row < rows; ++row)
            grouped[cursors[state_groups[row]]++] = static_cast<Row>(row);
    }
}

}  // namespace formic::runtime
