#include "runtime/agents/block.hpp"

namespace formic::runtime {
namespace {

// These must not depend on the processor, since they decide the order of host calls.
constexpr std::uint32_t fewest_swept_rows = 256;
constexpr std::uint32_t most_swept_leaves = 16;

}  // namespace

bool Block::admits_effect_in_full_outbox(Row row) {
    if (effects_by_row.empty()) {
        std::fill_n(effects_by_row.extend(block_rows), block_rows, 0);
        for (const std::uint64_t order : outbox_order) ++effects_by_row[(order >> 32U) % block_rows];
    }
    return effects_by_row[row]++ < own_effect_room;
}

void Block::clear() {
    held = 0;
    transitions = 0;
    regrouped = false;
    std::fill(occupants.begin(), occupants.end(), 0);
    std::fill(state_group_sizes.begin(), state_group_sizes.end(), 0);
    pool.clear();
    tasks.clear();
}

void Block::regroup(const LinkedProgram& linked, const Storage& storage, std::uint16_t* cursors) {
    const LinkedStateGroup* const table = linked.state_groups.data();
    const ColumnSlots& slots = storage.slots();
    const std::uint16_t* const counts = state_group_sizes.data();
    const std::uint32_t regions = slots.region_count();
    std::uint16_t* const placed = cursors + linked.state_groups.size();  // By region.
    for (std::uint32_t region = 0; region < regions; ++region) placed[region] = 0;
    RowGroup* next = groups.data();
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
    groups.resize(static_cast<std::size_t>(next - groups.data()));
    regrouped = true;
    swept = counts[root_state_group] >= fewest_swept_rows && leaves <= most_swept_leaves * regions;
    if (swept) return;

    const std::uint32_t rows = std::min(block_rows, storage.rows() - first_row);
    for (std::uint32_t region = 0; region < regions; ++region) {
        const StateGroupIndex* const state_groups =
            storage.values<StateGroupIndex>(slots.state_groups + region) + first_row;
        Row* const grouped = storage.values<Row>(slots.grouped + region) + first_row;
        cursors[no_state_group] = placed[region];
        for (std::uint32_t row = 0; row < rows; ++row)
            grouped[cursors[state_groups[row]]++] = static_cast<Row>(row);
    }
}

}  // namespace formic::runtime
