#include "save/memory_reader.hpp"

#include <algorithm>

#include "runtime/mail/mailroom.hpp"
#include "save/kept_events.hpp"
#include "save/save_cursor.hpp"

namespace formic::runtime {
namespace {

using Mode = Placement::Mode;

}  // namespace

MemoryReader::MemoryReader(AgentTable& table, const SavedPopulation& saved, Matching& matching,
                           std::span<const EventTypeId> event_types, Flicks now,
                           std::vector<StateIndex> exits, bool runs_earlier_code)
    : table_(table),
      program_(table.program()),
      saved_(saved),
      matching_(matching),
      event_types_(event_types),
      now_(now),
      exits_(std::move(exits)),
      runs_earlier_code_(runs_earlier_code),
      next_(saved.memory.data()),
      end_(next_ + saved.memory.size()),
      keeps_events_(saved.active.size()),
      releases_events_(saved.active.size()),
      times_in_state_(saved.active.size()) {}

bool MemoryReader::read_all(bool reacts) {
    for (const SavedHold& hold : saved_.holds) put_back(hold);
    saved_.for_each_group([&](std::uint32_t number, AgentRows rows) {
        Placement* const placement = failed_ ? nullptr : place(number, no_state, no_state, Mode::Active);
        if (placement == nullptr) return;
        SaveCursor cursor(*this, {table_, 0}, rows, placement);
        walk_memory(saved_.description, placement->earlier_tips, cursor);
        complete(*placement, {table_, 0}, rows);
        activate(*placement, rows);
        for (const std::uint32_t row : placement->ends.empty() ? AgentRows() : rows)
            note_ends(*placement, [&](StateIndex /*state*/) { return AgentView(table_, row); });
    });
    hold_ends();
    for (const auto& block : table_.blocks()) block->finished_steps.sort();
    if (!failed_) put_back_kept_events(reacts);
    for (const Placement& placement : placements) {
        for (const Placement::Step& step : placement.steps) {
            if (step.now == no_state && placement.uses > 0)
                matching_.lose(Change::Part::State, step.earlier, placement.uses);
        }
    }
    return !failed_ && next_ == end_ && next_task_ == saved_.tasks.size();
}

// The numbers.

void MemoryReader::fail() {
    failed_ = true;
    next_ = end_;
}

inline std::int64_t MemoryReader::next_value(const MemoryField& field, const Matching::Field& match,
                                             const AgentView& view, bool stands_still) {
    if (field.kind == MemoryField::Kind::Moment) return next(-longest_time, longest_time);
    if (field.kind == MemoryField::Kind::Handle) return next(INT64_MIN, INT64_MAX);
    if (field.kind == MemoryField::Kind::Number) return next(0, match.now != nullptr ? match.now->most : ~0U);

    const Flicks deadline = next(unarmed, never);
    if (deadline == never || deadline == unarmed) return deadline;
    const Flicks now = now_for(view);
    const Flicks left = std::clamp(deadline, now - longest_time, now + longest_time) - now;
    if (field.kind == MemoryField::Kind::Cooldown && left <= 0) return now + left;
    // An `every` that has been shortened must not make up for beats that it never owed.
    const Flicks least = stands_still ? -longest_time : std::min(left, Flicks{0});
    return now + std::clamp(left + match.longer_by, least, longest_time);
}

Placement* MemoryReader::next_placement(StateIndex earlier_outer, StateIndex outer, Mode mode) {
    const auto number =
        static_cast<std::size_t>(next(0, static_cast<std::int64_t>(saved_.configurations.size())));
    return number != 0 ? place(number, earlier_outer, outer, mode) : nullptr;
}

const SavedTask* MemoryReader::next_task(const NodeMemory& node, std::uint32_t row) {
    const SavedTask* const task = next_task_ < saved_.tasks.size() ? &saved_.tasks[next_task_++] : nullptr;
    if (task == nullptr || task->agent != table_.storage().agent_at(row) || task->function != node.task) {
        fail();
        return nullptr;
    }
    return task;
}

// The states.

Placement* MemoryReader::place(std::size_t number, StateIndex earlier_outer, StateIndex outer, Mode mode) {
    Placement*& known = planned_[{number, earlier_outer, outer, mode}];
    if (known != nullptr) return known;
    if (auto planned = Placement::plan(matching_, program_, saved_.configurations[number - 1], earlier_outer,
                                       outer, mode)) {
        known = &placements.emplace_back(std::move(*planned));
    } else {
        fail();
    }
    return known;
}

void MemoryReader::complete(const Placement& placement, const AgentView& view, AgentRows rows) {
    if (placement.new_fields.empty() && placement.latest_children.empty() && !placement.keeps_events &&
        !placement.releases_events)
        return;
    for (const std::uint32_t row : rows) {
        const AgentView own = view.at(row);
        for (const MemoryField* field : placement.new_fields) {
            const bool is_moment = field->kind == MemoryField::Kind::Moment;
            own.set(*field, is_moment ? now_for(own) : field->is_timer() ? unarmed : 0);
        }
        for (const auto& [cell, child] : placement.latest_children) note_child(own.cell(cell), child);
        if (placement.keeps_events) keeps_events_[saved_.own_row(row)] = true;
        if (placement.releases_events) releases_events_[saved_.own_row(row)] = true;
    }
}

// An agent's arrival raises the ends that wait in its active states, and a `pop` those in its frame.
void MemoryReader::hold_ends() {
    std::vector<Agent> arriving;
    for (const auto& [view, cell, ending] : ends_) {
        HeldEndings held{view.cell(cell)};
        held.add(ending == Ending::Success ? EventTypes::done : EventTypes::failed);
        view.cell(cell) = held.bits;
        if (view.is_suspended()) continue;
        table_.set_hold(view.row(), hold::finished, false);  // It finishes as it settles.
        arriving.push_back(table_.storage().agent_at(view.row()));
    }
    if (arriving.empty()) return;
    std::ranges::sort(arriving);
    arriving.erase(std::unique(arriving.begin(), arriving.end()), arriving.end());
    placements.emplace_back().arriving = std::move(arriving);
}

void MemoryReader::activate(Placement& placement, AgentRows rows) {
    const Storage& storage = table_.storage();
    for (const StateIndex tip : placement.tips) {
        const State& state = program_.states[tip];
        auto* const innermost = storage.values<StateIndex>(storage.slots().regions + state.region);
        auto* const groups = storage.values<StateGroupIndex>(storage.slots().state_groups + state.region);
        for (const std::uint32_t row : rows) {
            innermost[row] = tip;
            groups[row] = state.state_group;
        }
    }
    for (auto first = rows.begin(); first != rows.end();) {
        Block& block = table_.block_of(*first);
        const auto end = std::lower_bound(first, rows.end(), block.first_row + block.capacity);
        const auto count = static_cast<std::uint16_t>(end - first);
        for (const StateIndex state : placement.active) {
            block.occupants[state] += count;
            block.state_group_sizes[program_.states[state].state_group] += count;
        }
        block.regrouped = false;
        first = end;
    }
    placement.uses = rows.size();
    if (!placement.finished && placement.arrivals.empty()) return;
    for (const std::uint32_t row : rows) {
        if (placement.finished) table_.set_hold(row, hold::finished, true);
        if (!placement.arrivals.empty()) placement.arriving.push_back(storage.agent_at(row));
    }
}

// The rest of an agent.

void MemoryReader::put_back(const SavedHold& hold) {
    const bool paced = hold.interval != 0 || hold.wait != 0 || hold.owed != 0;
    if (hold.faulted) table_.set_hold(hold.row, hold::faulted, true);
    if (hold.paused && !table_.pacing().pause_since(hold.row, hold.paused_at)) fail();
    if (paced && !table_.pacing().set_pace(hold.row, {hold.owed, hold.interval, hold.wait})) fail();
}

void MemoryReader::put_back_kept_events(bool reacts) {
    KeptEventReader reader(table_, matching_, released);
    for (const SavedKeptEvent& event : saved_.kept) {
        const EventTypeId type = event_types_[event.event_type];
        const bool is_ending = type < first_event_key;
        // The conversion of mail has reported those that have no taker.
        if (is_ending ? reacts : table_.key_of(type) != undeclared_key)
            reader.put_back(
                event, type,
                keeps_events_[saved_.own_row(event.row)] && !releases_events_[saved_.own_row(event.row)]);
    }
}

}  // namespace formic::runtime
