#include "save/bookmarks.hpp"

#include <algorithm>
#include <vector>

#include "save/finished_nodes.hpp"

namespace formic::runtime {
namespace {

/// The node of a lasting field, with all below it.
std::span<const NodeMemory> nodes_of(const StateMemory& state, const MemoryField& field) {
    const std::uint32_t place = field.place.value_or(0);
    return std::span(state.tree).subspan(place, state.tree[place].size);
}

StateIndex state_with(const MemoryField& lasting, const MemoryDescription& description) {
    return *std::ranges::find_if(description.with_lasting, [&](StateIndex state) {
        return std::ranges::count(description.states[state].lasting, lasting.index, &MemoryField::index) > 0;
    });
}

}  // namespace

bool Bookmarks::put_back(const MemoryField& field, const Halt& halt, const AgentView& view) {
    const std::span nodes = nodes_of(matching_.earlier().states[halt.state], field);
    if (halt.number > children_of(nodes, 0).size()) return false;
    if (const MemoryField* const now = matching_[field].now; now == nullptr) {
        matching_.lose_part(halt.state, nodes[0], "the memory");
    } else if (view.get(*now) == 0) {  // The patch may have halted a later run.
        follow(field, halt, view);
    }
    return true;
}

void Bookmarks::note_halt(std::uint32_t place, const Halt& halt, const AgentView& view) {
    for (const MemoryField& field : matching_.earlier().states[halt.state].lasting) {
        if (field.kind == MemoryField::Kind::Bookmark && field.place == place &&
            matching_[field].now != nullptr)
            static_cast<void>(put_back(field, halt, view));  // The node's progress has been checked.
    }
}

const Bookmarks::Job& Bookmarks::job_of(StateIndex earlier, const MemoryField& field) {
    const auto [entry, is_new] = jobs_.try_emplace(field.index);
    Job& job = entry->second;
    if (!is_new) return job;
    const MemoryField& now = *matching_[field].now;
    job.state = state_with(now, program_.memory);
    job.earlier = nodes_of(matching_.earlier().states[earlier], field);
    job.present = nodes_of(program_.memory.states[job.state], now);
    job.matching = TreeMatching::of(job.earlier, job.present, matching_.states(), program_, true);
    return job;
}

// If the halted child is gone, the node starts at its first, and passes over what is finished.
void Bookmarks::follow(const MemoryField& field, const Halt& halt, const AgentView& view) {
    const MemoryField& now = *matching_[field].now;
    const Job& job = job_of(halt.state, field);
    if (job.matching.unchanged && halt.finished.empty()) return view.set(now, halt.number);

    const std::vector<std::uint32_t> children = children_of(job.earlier, 0);
    const std::vector<std::uint32_t> present_children = children_of(job.present, 0);
    const auto heir_of = [&](std::uint32_t place) { return job.matching.nodes[place].now; };
    // That of the present child which has the node, or 0.
    const auto number_of = [&](std::uint32_t place) {
        if (heir_of(place) == TreeMatching::none) return std::ptrdiff_t{0};
        return std::ranges::upper_bound(present_children, heir_of(place)) - present_children.begin();
    };
    const std::uint32_t halted = children[halt.number - 1];
    std::ptrdiff_t number = 0;
    for (std::uint32_t place = halted; number == 0 && place < halted + job.earlier[halted].size; ++place)
        number = number_of(place);
    view.set(now, std::max<std::ptrdiff_t>(number, 1));

    FinishedNodes finished(job.earlier, job.present, job.matching);
    for (const std::uint32_t child : children) {
        const bool is_behind = number_of(child) != 0 && number_of(child) < number;
        if (child < halted)
            finished.add(child, job.earlier[0].kind == TreeKind::Sequence,
                         is_behind ? heir_of(child) : TreeMatching::none);
        if (child > halted && is_behind)
            matching_.lose_step(halt.state, job.earlier[child], "passes over, as it now comes earlier,");
    }
    for (const auto& [place, succeeded] : halt.finished) {
        const std::uint32_t own = place - field.place.value_or(0);
        if (own > 0 && own < job.earlier.size()) finished.add(own, succeeded);
    }
    for (const std::uint32_t place : finished.doubtful)
        matching_.lose_step(halt.state, job.earlier[place], "passes over, as it may have run,");
    for (const auto& [place, succeeded] : finished.results) {
        if (place == 0) continue;
        view.block().finished_steps.add({view.row_in_block(), job.state, now.place.value_or(0) + place,
                                         FinishedStep::shelf_of(now.column), succeeded});
    }
}

}  // namespace formic::runtime
