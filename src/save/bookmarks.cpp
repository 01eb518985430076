#include "save/bookmarks.hpp"

#include <algorithm>
#include <span>

namespace formic::runtime {
namespace {

/// The node of a lasting field, with all below it.
std::span<const NodeMemory> nodes_of(const StateMemory& state, const MemoryField& field) {
    const std::uint32_t place = field.place.value_or(0);
    return std::span(state.tree).subspan(place, state.tree[place].size);
}

const StateMemory& state_with(const MemoryField& lasting, const MemoryDescription& description) {
    return description.states[*std::ranges::find_if(description.with_lasting, [&](StateIndex state) {
        return std::ranges::count(description.states[state].lasting, lasting.index, &MemoryField::index) > 0;
    })];
}

}  // namespace

bool Bookmarks::put_back(StateIndex state, const MemoryField& field, std::uint32_t number,
                         const AgentView& view) {
    const auto [known, is_new] = outcomes_.try_emplace({field.index, number});
    if (is_new) known->second = work_out(state, field, number);
    const Outcome& outcome = known->second;
    if (!outcome.is_sound) return false;
    const std::vector<NodeMemory>& tree = matching_.earlier().states[state].tree;
    if (const MemoryField* const now = matching_[field].now) {
        view.set(*now, outcome.number);
    } else {
        matching_.lose_part(state, tree[field.place.value_or(0)], "the memory");
    }
    for (const std::uint32_t place : outcome.passed)
        matching_.lose_step(state, tree[place], "passes over, as it now comes earlier,");
    return true;
}

void Bookmarks::note_halt(StateIndex state, std::uint32_t place, std::uint32_t number,
                          const AgentView& view) {
    for (const MemoryField& field : matching_.earlier().states[state].lasting) {
        if (field.kind == MemoryField::Kind::Bookmark && field.place == place &&
            matching_[field].now != nullptr)
            static_cast<void>(put_back(state, field, number, view));  // The node's progress has been checked.
    }
}

// The node may have moved to another state, so it is compared by itself. One number cannot leave out a
// finished step in the middle, so the node goes on behind the last of them.
Bookmarks::Outcome Bookmarks::work_out(StateIndex state, const MemoryField& field,
                                       std::uint32_t number) const {
    const std::span earlier = nodes_of(matching_.earlier().states[state], field);
    const std::vector<std::uint32_t> children = children_of(earlier, 0);
    const MemoryField* const now = matching_[field].now;
    if (number > children.size() + 1 || now == nullptr) return {.is_sound = number <= children.size() + 1};

    const std::span present = nodes_of(state_with(*now, program_.memory), *now);
    const TreeMatching matching = TreeMatching::of(earlier, present, matching_.states(), program_, true);
    const std::vector<std::uint32_t> present_children = children_of(present, 0);
    // The number of the present child that has the step, or 0.
    const auto number_with = [&](std::uint32_t place) {
        const std::uint32_t step = earlier[place].size == 1 ? matching.nodes[place].now : TreeMatching::none;
        if (step == TreeMatching::none) return 0U;
        return static_cast<std::uint32_t>(std::ranges::upper_bound(present_children, step) -
                                          present_children.begin());
    };
    const std::uint32_t end = earlier[0].size;
    const std::uint32_t halted = number <= children.size() ? children[number - 1] : end;
    const std::uint32_t halted_end = halted != end ? halted + earlier[halted].size : end;
    Outcome outcome{.is_sound = true};
    for (std::uint32_t place = halted; place < halted_end && outcome.number == 0; ++place)
        outcome.number = number_with(place);
    outcome.number = std::max(outcome.number, 1U);
    for (std::uint32_t place = 1; place < halted; ++place)
        outcome.number = std::max(outcome.number, number_with(place) + 1);
    for (std::uint32_t place = halted; place < end; ++place) {
        if (number_with(place) != 0 && number_with(place) < outcome.number)
            outcome.passed.push_back(field.place.value_or(0) + place);
    }
    return outcome;
}

}  // namespace formic::runtime
