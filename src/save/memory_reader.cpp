#include "save/memory_reader.hpp"

#include <algorithm>

namespace formic::runtime {
namespace {

using Mode = Placement::Mode;

constexpr Matching::Field gone{};

}  // namespace

/// The cursor of `walk_memory` for the description in a save. It takes each value from the save's numbers,
/// and puts it where the present behaviour has it, if anywhere.
class MemoryReader::SaveCursor {
public:
    SaveCursor(MemoryReader& reader, const AgentView& view, AgentRows rows, Placement* placement)
        : reader_(reader), program_(reader.program_), view_(view), rows_(rows), placement_(placement) {}

    void region(StateIndex /*tip*/) {}
    void state(StateIndex /*earlier*/) {
        step_ = &placement_->steps[next_step_++];
        now_ = step_->now;
    }
    void lasting(StateIndex earlier) { now_ = reader_.matching_[earlier].now; }
    void field(const MemoryField& field) {
        const Matching::Field& match = now_ != no_state ? reader_.matching_[field] : gone;
        for (const std::uint32_t row : rows_) {
            const AgentView own = view_.at(row);
            const std::int64_t value = reader_.next_value(field, match, own);
            if (match.now != nullptr) own.set(*match.now, value);
        }
    }
    void history(StateIndex earlier) {
        const State& owner = program_.states[now_];
        for (const std::uint32_t row : rows_) {
            const Placement* const placement =
                reader_.next_placement(earlier, owner.memory ? now_ : no_state, Mode::Remembered);
            if (placement == nullptr || (placement->active.empty() && !owner.parallel)) continue;
            for (const StateIndex tip : placement->tips)
                view_.at(row).remembered(owner, program_.states[tip].region) = tip;
        }
    }
    template <class Visit>
    void for_each_agent(const Visit& visit) {
        for (const std::uint32_t& row : rows_) {
            SaveCursor agent(reader_, view_.at(row), {&row, 1}, nullptr);
            agent.step_ = step_;
            agent.now_ = now_;
            visit(agent);
        }
    }

    void previous(StateIndex /*earlier*/) {
        const auto children = static_cast<Word>(reader_.next(0, ~Word{0}));
        const auto& cell = program_.states[now_].previous;
        if (!cell) return;
        for (const Word child : {children >> 16U, children & 0xFFFFU}) {
            if (child >= earlier().states.size()) continue;
            const StateIndex now = reader_.matching_[static_cast<StateIndex>(child)].now;
            if (program_.states[now].parent == now_) note_child(view_.cell(*cell), now);
        }
    }

    Word progress(const NodeMemory& node) {
        using enum TreeKindInfo::Progress;
        const auto progress = static_cast<Word>(reader_.next(0, ~Word{0}));
        if (progress == 0) return 0;
        const TreeKindInfo::Progress kind = info_of(node.kind).progress;
        if (node.machine != no_state) reader_.running_machines_.push_back(node.machine);
        const Word cell = kind == Task ? reader_.next_task(node, keeps_tree(), view_.row()) : progress;
        if (!keeps_tree()) return progress;

        const std::ptrdiff_t place = &node - earlier().states[step_->earlier].tree.data();
        const TreeNode& present = program_.tree_nodes[program_.memory.states[now_].tree[place].source];
        const std::size_t children = present.children.size();
        if ((kind == Child && progress > children) ||
            (kind == ChildSet && std::uint64_t{progress} >> children != 0))
            reader_.fail();
        if (present.own_cells > 0 && !reader_.failed_) view_.cell(*present.cell) = cell;
        return progress;
    }
    void pass_over(const NodeMemory& /*parent*/) {}
    void end_tree(bool is_running) {
        if (is_running && now_ != no_state && !keeps_tree())
            reader_.matching_.lose(Change::Part::Tree, step_->earlier, 1);
        std::vector<StateIndex>& machines = reader_.running_machines_;
        std::sort(machines.begin(), machines.end());
        if (machines != step_->children) reader_.fail();
        machines.clear();
    }

    template <class Visit>
    void for_each_frame(StateIndex earlier, const Visit& visit) {
        const State& owner = program_.states[step_->stack_owner];
        auto depth = static_cast<Word>(reader_.next(0, reader_.end_ - reader_.next_));
        if (depth > 0 && !owner.stack) reader_.matching_.lose(Change::Part::Stack, earlier, 1);
        for (WordPool::Id above = 0; depth > 0 && !reader_.failed_; --depth) {
            const WordPool::Id id = owner.stack ? add_frame(owner, above, depth) : 0;
            SaveCursor frame(reader_, view_.in_frame(owner, id), rows_, nullptr);
            frame.now_ = step_->stack_owner;
            visit(frame);
            if (frame.placement_ == nullptr) return reader_.fail();
            reader_.complete(*frame.placement_, frame.view_, rows_);
            for (const StateIndex tip : frame.placement_->tips)
                frame.view_.frame().region(program_.states[tip].region) = tip;
            frame.placement_->uses += owner.stack ? 1 : 0;
            above = id;
        }
    }
    std::span<const StateIndex> suspended_inside(StateIndex earlier) {
        placement_ = reader_.next_placement(earlier, now_, Mode::Suspended);
        return placement_ != nullptr ? placement_->earlier_tips : std::span<const StateIndex>();
    }

private:
    [[nodiscard]] const MemoryDescription& earlier() const { return reader_.saved_.description; }
    [[nodiscard]] bool keeps_tree() const {
        return now_ != no_state && reader_.matching_[step_->earlier].keeps_tree;
    }
    WordPool::Id add_frame(const State& owner, WordPool::Id above, Word depth) {
        WordPool& pool = view_.block().pool;
        const WordPool::Id id = pool.add(StackFrame::size(owner));
        std::fill_n(pool[id], StackFrame::size(owner), 0);
        view_.in_frame(owner, id).frame().depth() = depth;
        Word& link = above != 0 ? view_.in_frame(owner, above).frame().below() : view_.cell(*owner.stack);
        link = id;
        return id;
    }

    MemoryReader& reader_;
    const ProgramData& program_;
    AgentView view_;
    AgentRows rows_;
    Placement* placement_;
    std::size_t next_step_ = 0;
    const Placement::Step* step_ = nullptr;
    StateIndex now_ = no_state;  ///< The present state that takes what is being read.
};

MemoryReader::MemoryReader(AgentTable& table, const SavedPopulation& saved, Matching& matching,
                           std::span<const EventTypeId> event_types, Flicks now)
    : table_(table),
      program_(table.program()),
      saved_(saved),
      matching_(matching),
      event_types_(event_types),
      now_(now),
      next_(saved.memory.data()),
      end_(next_ + saved.memory.size()),
      keeps_events_(saved.active.size()) {}

bool MemoryReader::read_all(bool reacts) {
    for (const SavedHold& hold : saved_.holds) put_back(hold);
    saved_.for_each_group([&](std::uint32_t number, AgentRows rows) {
        Placement* const placement = failed_ ? nullptr : place(number, no_state, no_state, Mode::Active);
        if (placement == nullptr) return;
        SaveCursor cursor(*this, {table_, 0}, rows, placement);
        walk_memory(saved_.description, placement->earlier_tips, cursor);
        complete(*placement, {table_, 0}, rows);
        activate(*placement, rows);
    });
    for (const SavedKeptEvent& event : saved_.kept) put_back(event, reacts);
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
                                             const AgentView& view) {
    if (field.kind == MemoryField::Kind::Moment) return next(-longest_time, longest_time);
    if (field.kind == MemoryField::Kind::Number) return next(0, match.now != nullptr ? match.now->most : ~0U);

    const Flicks deadline = next(unarmed, never);
    if (deadline == never || deadline == unarmed) return deadline;
    const Flicks now = now_for(view);
    const Flicks left = std::clamp(deadline, now - longest_time, now + longest_time) - now;
    if (field.kind == MemoryField::Kind::Cooldown && left <= 0) return now + left;
    // An `every` that has been shortened must not make up for beats that it never owed.
    return now + std::clamp(left + match.longer_by, std::min(left, Flicks{0}), longest_time);
}

Placement* MemoryReader::next_placement(StateIndex earlier_outer, StateIndex outer, Mode mode) {
    const auto number =
        static_cast<std::size_t>(next(0, static_cast<std::int64_t>(saved_.configurations.size())));
    return number != 0 ? place(number, earlier_outer, outer, mode) : nullptr;
}

Word MemoryReader::next_task(const NodeMemory& node, bool wanted, std::uint32_t row) {
    const SavedTask* const task = next_task_ < saved_.tasks.size() ? &saved_.tasks[next_task_++] : nullptr;
    if (task == nullptr || task->agent != table_.storage().agent_at(row) || task->function != node.task) {
        fail();
        return 0;
    }
    if (!wanted && task->record != 0) lost_tasks.push_back(task);
    return task->record;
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
    if (placement.new_fields.empty() && placement.latest_children.empty() && !placement.keeps_events) return;
    for (const std::uint32_t row : rows) {
        const AgentView own = view.at(row);
        for (const MemoryField* field : placement.new_fields) {
            const bool is_moment = field->kind == MemoryField::Kind::Moment;
            own.set(*field, is_moment ? now_for(own) : field->is_timer() ? unarmed : 0);
        }
        for (const auto& [cell, child] : placement.latest_children) note_child(own.cell(cell), child);
        if (placement.keeps_events) keeps_events_[row] = true;
    }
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
        const auto end = std::lower_bound(first, rows.end(), block.first_row + block_rows);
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

void MemoryReader::put_back(const SavedKeptEvent& event, bool reacts) {
    const EventTypeId type = event_types_[event.event_type];
    const StateIndex only = matching_[event.only].now;
    const bool is_ending = type < first_event_key;
    const bool has_taker = is_ending ? reacts : table_.key_of(type) != undeclared_key;
    if (!has_taker || (event.only != no_state && only == no_state)) return;
    if (keeps_events_[event.row]) {
        const AgentView view(table_, event.row);
        WordPool& pool = view.block().pool;
        const WordPool::Id id = QueuedEvent::add(pool, {0, type, only, event.sender, event.label},
                                                 static_cast<std::uint32_t>(event.payload.size()));
        std::copy(event.payload.begin(), event.payload.end(), QueuedEvent::payload(pool, id));
        view.column<EventQueue>(view.slots().kept).push(pool, id);
    } else if (only == no_state && !is_ending) {
        released.push_back({{now_, event.sender, table_.storage().agent_at(event.row), type}, event.payload});
    }
}

}  // namespace formic::runtime
