#include "runtime/interpret/row_groups.hpp"

#include <numeric>

namespace formic::runtime {
namespace {

// These must not depend on the processor, since they decide the order of host calls.
constexpr std::uint32_t fewest_swept_rows = 256;
constexpr std::uint32_t most_swept_leaves = 16;
// Below this, plans are quicker.
constexpr std::uint32_t thin_rows_a_leaf = 7;
// Lists are quicker than sweeps if no more than one row in this many runs for each state.
constexpr std::uint32_t rows_for_each_listed = 36;
constexpr std::size_t most_sorted_by_comparing = 32;

/// In each region, writes every `row_at(i)` at the cursor of its state group. Those in no state go behind the
/// region's `placed` rows.
template <class RowAt>
void place_rows(const Evaluator& evaluator, const std::uint16_t* placed, std::uint16_t* cursors,
                std::size_t count, const RowAt& row_at) {
    const ColumnSlots& slots = evaluator.slots();
    for (std::uint32_t region = 0; region < slots.region_count(); ++region) {
        const StateGroupIndex* const state_groups =
            evaluator.column<StateGroupIndex>(slots.state_groups + region);
        Row* const grouped = evaluator.column<Row>(slots.grouped + region);
        cursors[no_state_group] = placed[region];
        for (std::size_t i = 0; i < count; ++i) {
            const Row row = row_at(i);
            grouped[cursors[state_groups[row]]++] = row;
        }
    }
}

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
    if (!cursors_.try_reserve(state_groups_.size())) return false;
    std::fill_n(cursors_.data(), state_groups_.size(), 0);
    return sizes_.try_reserve(state_groups_.size()) &&
           placed_.try_reserve(evaluator_.slots().region_count()) && as_bytes_.try_reserve(rows) &&
           running_.try_reserve(rows / mask_bits);
}

const std::uint64_t* RowGroups::running() {
    const Block& block = evaluator_.block();
    const bool any_rest = block.turns.resting() > 0;
    if (any_rest && block.held == 0) return block.turns.due();
    std::uint64_t* const mask = running_.data();
    if (std::exchange(held_when_masked_, block.held) == block.held) return mask;
    const std::size_t words = evaluator_.rows() / mask_bits;
    for (std::size_t i = 0; i < words; ++i) mask[i] = ~block.held_rows[i];
    for (std::size_t i = 0; any_rest && i < words; ++i) mask[i] &= block.turns.due()[i];
    return mask;
}

void RowGroups::regroup() {
    copied_region_ = -1;
    Block& block = evaluator_.block();
    held_when_listed_ = block.held;
    if (block.regrouped && block.all_run()) return;
    const std::uint32_t leaves = list_groups(block.state_group_sizes.data());
    block.swept = block.state_group_sizes[root_state_group] >= fewest_swept_rows &&
                  leaves <= most_swept_leaves * evaluator_.slots().region_count() && !few_run_for(leaves);
    block.regrouped = true;
    if (block.swept) return;
    if (block.all_run()) return sort_all();
    const Arena::Scope scope(evaluator_.arena());
    regroup(running_rows());
}

// Sweeps cost as much however few rows run. But lists have them in another order, which a host function would
// see.
bool RowGroups::few_run_for(std::uint32_t leaves) {
    const ProgramData& program = evaluator_.environment().program;
    if (evaluator_.block().all_run() || !program.host.empty() || program.script) return false;
    const Block& block = evaluator_.block();
    const std::uint32_t most_running =
        evaluator_.rows() - std::max<std::uint32_t>(block.held, block.turns.resting());
    return most_running * rows_for_each_listed < evaluator_.rows() * leaves;
}

void RowGroups::regroup(Rows rows) {
    Block& block = evaluator_.block();
    held_when_listed_ = block.held;
    block.swept = block.regrouped = false;
    const bool are_few = rows.size() <= most_sorted_by_comparing && evaluator_.slots().region_count() == 1;
    are_few ? sort_few(rows) : sort_many(rows);
}

bool RowGroups::are_thin(std::uint32_t leaves) {
    const Block& block = evaluator_.block();
    const std::uint32_t rows = block.rows_of(evaluator_.environment().table.storage());
    if (rows >= thin_rows_a_leaf * leaves) return false;
    if (rows < fewest_swept_rows) return true;
    std::uint32_t occupied = 0;
    for (std::size_t index = root_state_group; index < state_groups_.size(); ++index)
        occupied += block.state_group_sizes[index] != 0 && state_groups_[index].ends_region ? 1 : 0;
    return rows < thin_rows_a_leaf * occupied;
}

Rows RowGroups::running_rows() {
    const std::uint32_t used = evaluator_.block().rows_of(evaluator_.environment().table.storage());
    if (evaluator_.block().all_run()) {
        Row* const all = evaluator_.arena().take<Row>(used);
        std::iota(all, all + used, Row{0});
        return {all, used};
    }
    Selection selected = evaluator_.in_both(running(), running());
    return evaluator_.list(selected).first(selected.count - (evaluator_.rows() - used));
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
    const std::uint32_t rows = evaluator_.block().rows_of(evaluator_.environment().table.storage());
    place_rows(evaluator_, placed_.data(), cursors_.data(), rows,
               [](std::size_t i) { return static_cast<Row>(i); });
}

void RowGroups::sort_many(Rows rows) {
    const ColumnSlots& slots = evaluator_.slots();
    std::uint16_t* const sizes = sizes_.data();
    std::fill_n(sizes, state_groups_.size(), 0);
    for (std::uint32_t region = 0; region < slots.region_count(); ++region) {
        const StateGroupIndex* const state_groups =
            evaluator_.column<StateGroupIndex>(slots.state_groups + region);
        for (const Row row : rows) ++sizes[state_groups[row]];
    }
    for (std::size_t index = state_groups_.size(); index-- > root_state_group;)
        sizes[state_groups_[index].parent_in_region] += sizes[index];
    list_groups(sizes);
    place_rows(evaluator_, placed_.data(), cursors_.data(), rows.size(),
               [&](std::size_t i) { return rows[i]; });
}

void RowGroups::sort_few(Rows rows) {
    const StateGroupIndex* const state_groups =
        evaluator_.column<StateGroupIndex>(evaluator_.slots().state_groups);
    std::array<std::uint32_t, most_sorted_by_comparing>
        keys;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto key_of = [&](Row row) { return std::uint32_t{state_groups[row]} << 16U | row; };
    for (const Row row : rows) {
        std::size_t earlier = 0;
        for (const Row other : rows) earlier += static_cast<std::size_t>(key_of(other) < key_of(row));
        keys[earlier] = key_of(row);
    }
    Row* const grouped = evaluator_.column<Row>(evaluator_.slots().grouped);
    evaluator_.block().groups.clear();
    for (std::size_t place = 0; place < rows.size(); ++place) {
        grouped[place] = static_cast<Row>(keys[place]);
        count_outward(static_cast<StateGroupIndex>(keys[place] >> 16U), static_cast<std::uint16_t>(place));
    }
}

// `cursors_` has the place of each group in the list, unless that is left over from an earlier one.
void RowGroups::count_outward(StateGroupIndex index, std::uint16_t place) {
    if (index == no_state_group) return;
    count_outward(state_groups_[index].parent_in_region, place);
    Buffer<RowGroup>& groups = evaluator_.block().groups;
    if (cursors_[index] >= groups.size() || groups[cursors_[index]].state_group != index) {
        cursors_[index] = static_cast<std::uint16_t>(groups.size());
        groups.push_back({index, place, 0});
    }
    ++groups[cursors_[index]].count;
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
