#include "save/memory_reader.hpp"

#include <algorithm>

#include "runtime/world/simulation.hpp"

namespace formic::runtime {
namespace {

using Mode = Placement::Mode;

constexpr Matching::Timer gone{};

const Outline::Node* child_of(const Outline::Node* node, std::int64_t number) {
    const Outline::Node* child = node + 1;
    while (child != node + node->size && --number > 0) child += child->size;
    return child != node + node->size ? child : nullptr;
}

// Whether the interpreter can use these as the node's own cells.
bool fits(const TreeNode& node, Word first, Word second) {
    const std::size_t children = node.children.size();
    const bool has_bits = node.kind == TreeKind::Parallel || node.kind == TreeKind::RoundRobin;
    return !has_bits || (std::uint64_t{first} >> children == 0 && second <= children);
}

}  // namespace

MachineReader::MachineReader(Crowd& crowd, const SavedPopulation& saved, Matching& matching,
                             std::span<const EventTypeId> event_types, Flicks now)
    : crowd_(crowd),
      program_(crowd.program()),
      saved_(saved),
      earlier_(saved.outline),
      matching_(matching),
      event_types_(event_types),
      now_(now),
      next_(saved.machines.data()),
      end_(next_ + saved.machines.size()),
      keeps_events_(saved.active.size()) {}

std::int64_t MachineReader::fail() {
    failed_ = true;
    next_ = end_;
    return 0;
}

bool MachineReader::read_all() {
    for (const SavedHold& hold : saved_.holds) put_back(hold);
    const std::vector<StateIndex> lasting = earlier_.with_lasting_memory();
    saved_.for_each_group([&](std::uint32_t number, AgentRows rows) {
        Placement* const placement = failed_ ? nullptr : place(number, no_state, no_state, Mode::Active);
        if (placement == nullptr) return;
        read_states(*placement, {crowd_, 0}, rows);
        activate(*placement, rows);
        for (const StateIndex state : lasting) read_lasting(state, rows);
    });
    for (const SavedKeptEvent& letter : saved_.kept) put_back(letter);
    for (const Placement& placement : placements) {
        for (const Placement::Step& step : placement.steps) {
            if (step.now == no_state && placement.uses > 0)
                matching_.lose(Change::Part::State, step.earlier, placement.uses);
        }
    }
    return !failed_ && next_ == end_ && next_task_ == saved_.tasks.size();
}

void MachineReader::put_back(const SavedHold& hold) {
    const bool paced = hold.interval != 0 || hold.wait != 0 || hold.owed != 0;
    if (hold.faulted) crowd_.set_hold(hold.row, hold::faulted, true);
    if (hold.paused && !crowd_.pacing().pause_since(hold.row, hold.paused_at)) fail();
    if (paced && !crowd_.pacing().set_pace(hold.row, {hold.owed, hold.interval, hold.wait})) fail();
}

void MachineReader::activate(Placement& placement, AgentRows rows) {
    const Storage& storage = crowd_.storage();
    for (const StateIndex tip : placement.tips) {
        const State& state = program_.states[tip];
        auto* const innermost = storage.values<StateIndex>(storage.slots().regions + state.region);
        auto* const state_groups =
            storage.values<StateGroupIndex>(storage.slots().state_groups + state.region);
        for (const std::uint32_t row : rows) {
            innermost[row] = tip;
            state_groups[row] = state.state_group;
        }
    }
    for (auto first = rows.begin(); first != rows.end();) {
        Block& block = crowd_.block_of(*first);
        const auto end = std::lower_bound(first, rows.end(), block.first_row + block_rows);
        const auto count = static_cast<std::uint16_t>(end - std::exchange(first, end));
        for (const StateIndex state : placement.active) {
            block.occupants[state] += count;
            block.state_group_sizes[program_.states[state].state_group] += count;
        }
        block.regrouped = false;
    }
    placement.uses = rows.size();
    if (!placement.finished && placement.arrivals.empty()) return;
    for (const std::uint32_t row : rows) {
        if (placement.finished) crowd_.set_hold(row, hold::finished, true);
        if (!placement.arrivals.empty()) placement.arriving.push_back(storage.agent_at(row));
    }
}

Placement* MachineReader::place(std::size_t number, StateIndex earlier_outer, StateIndex outer, Mode mode) {
    Placement*& known = planned_[{number, earlier_outer, outer, mode}];
    if (known == nullptr) {
        auto planned = Placement::plan(matching_, program_, saved_.configurations[number - 1], earlier_outer,
                                       outer, mode);
        planned ? void(known = &placements.emplace_back(std::move(*planned))) : void(fail());
    }
    return known;
}

Placement* MachineReader::read_placement(StateIndex earlier_outer, StateIndex outer, Mode mode) {
    const auto number =
        static_cast<std::size_t>(next(0, static_cast<std::int64_t>(saved_.configurations.size())));
    return number != 0 ? place(number, earlier_outer, outer, mode) : nullptr;
}

inline Flicks MachineReader::next_deadline(const AgentView& view, Flicks longer_by) {
    const Flicks deadline = next(unarmed, never);
    if (deadline == never || deadline == unarmed) return deadline;
    const Flicks now = now_for(view);
    const Flicks left = std::clamp(deadline, now - longest_time, now + longest_time) - now;
    // An `every` that has been shortened must not make up for beats that it never owed.
    return now + std::clamp(left + longer_by, std::min(left, Flicks{0}), longest_time);
}

void MachineReader::read_states(const Placement& placement, const AgentView& view, AgentRows rows) {
    for (const Placement::Step& step : placement.steps) read_state(step, view, rows);
    for (const std::uint32_t row : rows) {
        const AgentView own = view.at(row);
        for (const ClockIndex clock : placement.new_timers) own.set_clock(clock, unarmed);
        for (const ClockIndex clock : placement.new_entry_times) own.set_clock(clock, now_for(own));
        for (const auto& [cell, child] : placement.latest_children) note_child(own.cell(cell), child);
        if (placement.keeps_events) keeps_events_[row] = true;
    }
}

void MachineReader::read_state(const Placement::Step& step, const AgentView& view, AgentRows rows) {
    const Outline::State& before = earlier_.states[step.earlier];
    for (const std::uint32_t row : before.has_entry_time ? rows : AgentRows()) {
        const Flicks entered = next(-longest_time, longest_time);
        if (const auto& clock = program_.states[step.now].entered) view.at(row).set_clock(*clock, entered);
    }
    for (std::size_t i = 0; i < before.timers.size(); ++i) {
        const Matching::Timer& timer = step.now != no_state ? matching_[step.earlier].timers[i] : gone;
        for (const std::uint32_t row : rows) {
            const Flicks deadline = next_deadline(view.at(row), timer.longer_by);
            if (timer.column) view.at(row).set_clock(*timer.column, deadline);
        }
    }
    if (!before.has_previous && before.tree.empty() && !before.has_stack) return;
    for (const std::uint32_t row : rows) {
        if (before.has_previous) read_previous(step.now, view.at(row));
        if (!before.tree.empty()) read_tree(step, view.at(row));
        if (before.has_stack) read_stack(step, view.at(row));
    }
}

void MachineReader::read_tree(const Placement::Step& step, const AgentView& view) {
    running_machines_.clear();
    const bool goes_on = step.now != no_state && matching_[step.earlier].keeps_tree;
    const bool ran = read_node(earlier_.states[step.earlier].tree.data(),
                               goes_on ? matching_.present().states[step.now].tree.data() : nullptr, view);
    if (ran && step.now != no_state && !goes_on) matching_.lose(Change::Part::Tree, step.earlier, 1);
    std::sort(running_machines_.begin(), running_machines_.end());
    if (running_machines_ != step.children) fail();
}

void MachineReader::read_previous(StateIndex owner, const AgentView& view) {
    const Word earlier = next_word();
    const auto& cell = program_.states[owner].previous;
    if (!cell) return;
    for (const Word child : {earlier >> 16U, earlier & 0xFFFFU}) {
        const StateIndex now =
            child < earlier_.states.size() ? matching_[static_cast<StateIndex>(child)].now : no_state;
        if (program_.states[now].parent == owner) note_child(view.cell(*cell), now);
    }
}

void MachineReader::read_stack(const Placement::Step& step, const AgentView& view) {
    const State& owner = program_.states[step.stack_owner];
    WordPool& pool = view.block().pool;
    auto depth = static_cast<Word>(next(0, end_ - next_));
    if (depth > 0 && !owner.stack) matching_.lose(Change::Part::Stack, step.earlier, 1);
    for (WordPool::Id above = 0; depth > 0 && !failed_; --depth) {
        const WordPool::Id id = owner.stack ? pool.add(StackFrame::size(owner)) : 0;
        const AgentView suspended = view.in_frame(owner, id);
        if (owner.stack) {
            std::fill_n(pool[id], StackFrame::size(owner), 0);
            suspended.frame().depth() = depth;
            (above != 0 ? view.in_frame(owner, above).frame().below() : view.cell(*owner.stack)) = id;
            above = id;
        }
        if (earlier_.states[step.earlier].has_previous) read_previous(step.stack_owner, suspended);
        Placement* const placement = read_placement(step.earlier, step.stack_owner, Mode::Suspended);
        if (placement == nullptr) return void(fail());
        const std::uint32_t row = view.row();
        read_states(*placement, suspended, {&row, 1});
        for (const StateIndex tip : placement->tips)
            suspended.frame().region(program_.states[tip].region) = tip;
        placement->uses += owner.stack ? 1 : 0;
    }
}

bool MachineReader::read_node(const Outline::Node* node, const Outline::Node* present,
                              const AgentView& view) {
    using enum TreeKind;
    Word first = next_word();
    if (first == 0) return false;
    const Word second = node->kind == Parallel || node->kind == RoundRobin ? next_word() : 0;
    const bool timed = node->kind == Wait || node->kind == Timeout;
    const Flicks deadline =
        timed ? next_deadline(view, present != nullptr ? lengthening(node->length, present->length) : 0) : 0;
    if (node->kind == Task) first = read_task(*node, present != nullptr, view);
    if (node->kind == Machine) running_machines_.push_back(node->machine);

    const auto read_child = [&](const Outline::Node* child) {
        read_node(child, present != nullptr ? present + (child - node) : nullptr, view);
    };
    if (info_of(node->kind).progress == TreeKindInfo::Progress::Child) {
        const Outline::Node* const child = child_of(node, first);
        child != nullptr ? read_child(child) : void(fail());
    } else {
        for (const auto* child = node + 1; child != node + node->size; child += child->size)
            read_child(child);
    }

    if (present == nullptr || failed_) return true;
    const TreeNode& target = *present->source;
    if (!fits(target, first, second)) fail();
    if (target.own_cells > 0) view.cell(target.cell.value_or(0)) = first;
    if (target.own_cells > 1) view.cell(target.cell.value_or(0) + 1) = second;
    if (timed && target.timer) view.set_clock(target.timer->deadline, deadline);
    return true;
}

Word MachineReader::read_task(const Outline::Node& node, bool wanted, const AgentView& view) {
    const SavedTask* const task = next_task_ < saved_.tasks.size() ? &saved_.tasks[next_task_++] : nullptr;
    if (task == nullptr || task->agent != crowd_.storage().agent_at(view.row()) ||
        task->function != node.task)
        return static_cast<Word>(fail());
    if (!wanted && task->record != 0) lost_tasks.push_back(task);
    return task->record;
}

void MachineReader::read_lasting(StateIndex earlier, AgentRows rows) {
    const Outline::State& before = earlier_.states[earlier];
    for (std::size_t i = 0; i < before.cooldowns.size(); ++i) {
        const Matching::Timer& timer =
            matching_[earlier].now != no_state ? matching_[earlier].cooldowns[i] : gone;
        for (const std::uint32_t row : rows) {
            const AgentView view(crowd_, row);
            const bool running = next_ != end_ && *next_ > now_for(view);
            const Flicks deadline = next_deadline(view, running ? timer.longer_by : 0);
            if (timer.column) view.cooldown(*timer.column) = deadline;
        }
    }
    for (const std::uint32_t row : before.has_history ? rows : AgentRows())
        read_history(earlier, {crowd_, row});
}

void MachineReader::read_history(StateIndex earlier, const AgentView& view) {
    const StateIndex now = matching_[earlier].now;
    const State& owner = program_.states[now];
    const Placement* const placement =
        read_placement(earlier, owner.memory ? now : no_state, Mode::Remembered);
    if (placement == nullptr || (placement->active.empty() && !owner.parallel)) return;
    for (const StateIndex tip : placement->tips) view.memory(owner, program_.states[tip].region) = tip;
}

void MachineReader::put_back(const SavedKeptEvent& letter) {
    const EventTypeId event_type = event_types_[letter.event_type];
    const StateIndex only = matching_[letter.only].now;
    const bool is_ending = event_type < first_event_key;
    const bool has_taker = is_ending ? crowd_.reacts() : crowd_.key_of(event_type) != undeclared_key;
    if (!has_taker || (letter.only != no_state && only == no_state)) return;
    if (keeps_events_[letter.row]) {
        const AgentView view(crowd_, letter.row);
        WordPool& pool = view.block().pool;
        const WordPool::Id id = QueuedEvent::add(pool, {0, event_type, only, letter.sender, letter.label},
                                                 static_cast<std::uint32_t>(letter.payload.size()));
        std::copy(letter.payload.begin(), letter.payload.end(), QueuedEvent::payload(pool, id));
        view.column<EventQueue>(view.slots().kept).push(pool, id);
    } else if (only == no_state && !is_ending) {
        released.push_back(
            {{now_, letter.sender, crowd_.storage().agent_at(letter.row), event_type}, letter.payload});
    }
}

}  // namespace formic::runtime
