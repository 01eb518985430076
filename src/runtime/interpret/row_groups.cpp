#include "runtime/interpret/row_groups.hpp"

namespace formic::runtime {
namespace {

// These must not depend on the processor, since they decide the order of host calls.
constexpr std::uint32_t fewest_swept_rows = 256;
constexpr std::uint32_t most_swept_leaves = 16;

}  // namespace

RowGroups::RowGroups(Evaluator& evaluator)
    : evaluator_(evaluator),
      state_groups_(evaluator.environment().linked.state_groups),
      cursors_(evaluator.environment().allocator),
      placed_(evaluator.environment().allocator),
      sizes_(evaluator.environment().allocator),
      as_bytes_(evaluator.environment().allocator),
      running_(evaluator.environment().allocator) {}

bool RowGroups::try_reserve(std::uint32_t rows) {
    return cursors_.try_reserve(state_groups_.size()) && sizes_.try_reserve(state_groups_.size()) &&
           placed_.try_reserve(evaluator_.slots().region_count()) && as_bytes_.try_reserve(rows) &&
           running_.try_reserve(rows / mask_bits);
}

const std::uint64_t* RowGroups::running() {
    const Block& block = evaluator_.block();
    std::uint64_t* const mask = running_.data();
    if (std::exchange(running_of_, block.held) == block.held) return mask;
    const std::uint64_t* const held = block.held_rows.data();
    const std::uint64_t* const resting = block.turns.any_rest() ? block.turns.resting() : held;
    for (std::size_t i = 0, words = evaluator_.rows() / mask_bits; i < words; ++i)
        mask[i] = ~(held[i] | resting[i]);
    return mask;
}

void RowGroups::regroup() {
    copied_region_ = -1;
    Block& block = evaluator_.block();
    held_ = block.held;
    if (block.regrouped && (block.swept || block.all_run())) return;
    const std::uint32_t leaves = list_groups(block.state_group_sizes.data());
    block.swept = block.state_group_sizes[root_state_group] >= fewest_swept_rows &&
                  leaves <= most_swept_leaves * evaluator_.slots().region_count();
    block.regrouped = block.swept || block.all_run();
    if (!block.swept) block.all_run() ? sort_all() : sort_running();
}

std::uint32_t RowGroups::list_groups(const std::uint16_t* sizes) {
    Buffer<RowGroup>& groups = evaluator_.block().groups;
    std::uint16_t* const placed = placed_.data();
    std::uint16_t* const cursors = cursors_.data();
    for (std::uint32_t region = 0; region < evaluator_.slots().region_count(); ++region) placed[region] = 0;
    RowGroup* next = groups.data();
    std::uint32_t leaves = 0;
    for (std::uint32_t index = root_state_group, end = state_groups_[root_state_group].end; index < end;) {
        const LinkedStateGroup& state_group = state_groups_[index];
        const std::uint16_t count = sizes[index];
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
    return leaves;
}

void RowGroups::sort_all() {
    const ColumnSlots& slots = evaluator_.slots();
    const std::uint32_t rows = std::min(
        evaluator_.rows(), evaluator_.environment().table.storage().rows() - evaluator_.block().first_row);
    std::uint16_t* const cursors = cursors_.data();
    for (std::uint32_t region = 0; region < slots.region_count(); ++region) {
        const StateGroupIndex* const state_groups =
            evaluator_.column<StateGroupIndex>(slots.state_groups + region);
        Row* const grouped = evaluator_.column<Row>(slots.grouped + region);
        cursors[no_state_group] = placed_[region];
        for (std::uint32_t row = 0; row < rows; ++row)
            grouped[cursors[state_groups[row]]++] = static_cast<Row>(row);
    }
}

void RowGroups::sort_running() {
    const ColumnSlots& slots = evaluator_.slots();
    const Arena::Scope scope(evaluator_.arena());
    Selection selected = evaluator_.in_both(running(), running());
    const Rows rows = evaluator_.list(selected);
    std::uint16_t* const sizes = sizes_.data();
    std::fill_n(sizes, state_groups_.size(), 0);
    for (std::uint32_t region = 0; region < slots.region_count(); ++region) {
        const StateGroupIndex* const state_groups =
            evaluator_.column<StateGroupIndex>(slots.state_groups + region);
        for (const Row row : rows) ++sizes[state_groups[row]];
    }
    const std::span all = evaluator_.block().groups.span();
    for (std::size_t place = all.size(); place-- > 0;) {
        const StateGroupIndex index = all[place].state_group;
        sizes[state_groups_[index].parent_in_region] += sizes[index];
    }
    list_groups(sizes);
    std::uint16_t* const cursors = cursors_.data();
    for (std::uint32_t region = 0; region < slots.region_count(); ++region) {
        const StateGroupIndex* const state_groups =
            evaluator_.column<StateGroupIndex>(slots.state_groups + region);
        Row* const grouped = evaluator_.column<Row>(slots.grouped + region);
        cursors[no_state_group] = placed_[region];
        for (const Row row : rows) grouped[cursors[state_groups[row]]++] = row;
    }
}

Selection RowGroups::mask_of(StateGroupIndex index) {
    const LinkedStateGroup& state_group = state_groups_[index];
    const Slot slot = evaluator_.slots().state_groups + state_group.region;
    if (state_groups_.size() > UINT8_MAX) return evaluator_.mask_states(slot, index, state_group.end - 1);
    // Like a list, the copy still has the rows that have left the state group in this step.
    const KernelSet& kernels = evaluator_.environment().kernels;
    const std::uint32_t rows = evaluator_.rows();
    if (std::exchange(copied_region_, state_group.region) != state_group.region)
        kernels.to_bytes(evaluator_.column<StateGroupIndex>(slot), rows, as_bytes_.data());
    auto* const mask = evaluator_.arena().take<std::uint64_t>(rows / mask_bits);
    return {mask, kernels.mask_bytes(as_bytes_.data(), rows, index, state_group.end - 1, mask)};
}

}  // namespace formic::runtime
