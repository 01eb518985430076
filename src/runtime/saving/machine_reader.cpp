#include "runtime/saving/machine_reader.hpp"

#include <algorithm>
#include <limits>

#include "runtime/simulation.hpp"

namespace formic::runtime {
namespace {

using Mode = Placement::Mode;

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

MachineReader::MachineReader(Crowd& crowd, const SavedCrowd& saved, Matching& matching,
                             std::span<const ShapeId> shapes, Flicks now)
    : crowd_(crowd),
      program_(crowd.program()),
      saved_(saved),
      earlier_(saved.outline),
      matching_(matching),
      shapes_(shapes),
      now_(now),
      next_(saved.machines.data()),
      end_(next_ + saved.machines.size()),
      active_(saved.configurations.size()) {
    for (StateIndex index = root_state; index < earlier_.states.size(); ++index) {
        const std::size_t count = cooldowns_.size() + earlier_.states[index].cooldowns.size();
        cooldowns_.insert(cooldowns_.end(), matching[index].cooldowns.begin(),
                          matching[index].cooldowns.end());
        cooldowns_.resize(count);
        if (earlier_.states[index].has_history) remembering_.push_back(index);
    }
}

std::int64_t MachineReader::fail() {
    failed_ = true;
    next_ = end_;
    return 0;
}

bool MachineReader::read_all() {
    const Storage& storage = crowd_.storage();
    for (std::uint32_t row = 0; row < storage.rows() && !failed_; ++row) {
        const std::uint32_t generation = storage.roster().generations[row];
        if (is_living(generation)) read_agent({row, generation});
    }
    for (const Placement& placement : placements) {
        for (const Placement::Step& step : placement.steps) {
            if (step.now == no_state && placement.uses > 0)
                matching_.lose(Change::Part::State, step.earlier, placement.uses);
        }
    }
    return !failed_ && next_ == end_ && next_task_ == saved_.tasks.size();
}

void MachineReader::read_agent(Agent agent) {
    constexpr std::int64_t longest_interval = std::numeric_limits<std::uint16_t>::max();
    const std::int64_t flags = next(0, saved_flag::paused | saved_flag::faulted | saved_flag::paced);
    const bool paused = (flags & saved_flag::paused) != 0;
    const Scope scope{{crowd_, agent.row}, paused ? next(0, now_) : now_};
    if (paused && !crowd_.pacing().pause_since(agent.row, scope.now)) fail();
    if ((flags & saved_flag::faulted) != 0) crowd_.set_hold(agent.row, hold::faulted, true);
    if ((flags & saved_flag::paced) != 0) {
        const auto interval = static_cast<std::uint16_t>(next(0, longest_interval));
        const auto wait = static_cast<std::uint16_t>(next(0, longest_interval));
        if (!crowd_.pacing().set_pace(agent.row, {next(0, now_), interval, wait})) fail();
    }

    keeps_events_ = false;
    if (Placement* const placement = read_placement(no_state, no_state, Mode::Active)) {
        read_states(*placement, scope);
        activate(*placement, agent, scope.view);
    }
    for (const auto& [column, longer_by] : cooldowns_) {
        const bool running = next_ != end_ && *next_ > scope.now;
        const Flicks deadline = next_deadline(scope, running ? longer_by : 0);
        if (column) scope.view.cooldown(*column) = deadline;
    }
    for (const StateIndex owner : remembering_) read_history(owner, scope.view);
    read_kept_events(agent, scope.view);
}

void MachineReader::activate(Placement& placement, Agent agent, const AgentView& view) {
    Block& block = view.block();
    for (const StateIndex tip : placement.tips) {
        const State& state = program_.states[tip];
        view.column<StateIndex>(view.slots().regions + state.region) = tip;
        view.column<DutyIndex>(view.slots().duties + state.region) = state.duty;
    }
    for (const StateIndex state : placement.active) {
        ++block.occupants[state];
        ++block.on_duty[program_.states[state].duty];
    }
    block.regrouped = false;
    ++placement.uses;
    if (placement.finished) crowd_.set_hold(agent.row, hold::finished, true);
    if (!placement.arrivals.empty()) placement.arriving.push_back(agent);
}

Placement* MachineReader::read_placement(StateIndex earlier_outer, StateIndex outer, Mode mode) {
    const auto number =
        static_cast<std::size_t>(next(0, static_cast<std::int64_t>(saved_.configurations.size())));
    if (number == 0) return nullptr;
    Placement*& known =
        mode == Mode::Active ? active_[number - 1] : inactive_[{number, earlier_outer, outer, mode}];
    if (known == nullptr) {
        auto planned = Placement::plan(matching_, program_, saved_.configurations[number - 1], earlier_outer,
                                       outer, mode);
        planned ? void(known = &placements.emplace_back(std::move(*planned))) : void(fail());
    }
    return known;
}

// In a frame, times count from its suspension, and `scope.now` is 0.
Flicks MachineReader::next_deadline(const Scope& scope, Flicks longer_by) {
    const Flicks deadline = next(unarmed, never);
    if (deadline == never || deadline == unarmed) return deadline;
    const Flicks left = std::clamp(deadline, scope.now - longest_time, scope.now + longest_time) - scope.now;
    // An `every` that has been shortened must not make up for beats that it never owed.
    return scope.now + std::clamp(left + longer_by, std::min(left, Flicks{0}), longest_time);
}

void MachineReader::read_states(const Placement& placement, const Scope& scope) {
    for (const Placement::Step& step : placement.steps) read_state(step, scope);
    for (const ClockIndex clock : placement.new_timers) scope.view.set_clock(clock, unarmed);
    for (const ClockIndex clock : placement.new_entry_times) scope.view.set_clock(clock, scope.now);
    for (const auto& [cell, child] : placement.latest_children) note_child(scope.view.cell(cell), child);
    keeps_events_ = keeps_events_ || placement.keeps_events;
}

void MachineReader::read_state(const Placement::Step& step, const Scope& scope) {
    const Outline::State& before = earlier_.states[step.earlier];
    const Matching::State& match = matching_[step.earlier];
    const bool kept = step.now != no_state;
    if (before.has_entry_time) {
        const Flicks entered = next(-longest_time, longest_time);
        if (const auto& clock = program_.states[step.now].entered) scope.view.set_clock(*clock, entered);
    }
    for (std::size_t i = 0; i < before.timers.size(); ++i) {
        const Matching::Timer timer = kept ? match.timers[i] : Matching::Timer();
        const Flicks deadline = next_deadline(scope, timer.longer_by);
        if (timer.column) scope.view.set_clock(*timer.column, deadline);
    }
    if (before.has_previous) read_previous(step.now, scope.view);
    if (!before.tree.empty()) {
        running_machines_.clear();
        const bool goes_on = kept && match.keeps_tree;
        const bool ran = read_node(
            before.tree.data(), goes_on ? matching_.present().states[step.now].tree.data() : nullptr, scope);
        if (ran && kept && !goes_on) matching_.lose(Change::Part::Tree, step.earlier, 1);
        std::sort(running_machines_.begin(), running_machines_.end());
        if (running_machines_ != step.children) fail();
    }
    if (before.has_stack) read_stack(step, scope);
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

void MachineReader::read_stack(const Placement::Step& step, const Scope& scope) {
    const State& owner = program_.states[step.stack_owner];
    WordPool& pool = scope.view.block().pool;
    auto depth = static_cast<Word>(next(0, end_ - next_));
    if (depth > 0 && !owner.stack) matching_.lose(Change::Part::Stack, step.earlier, 1);
    for (WordPool::Id above = 0; depth > 0 && !failed_; --depth) {
        const WordPool::Id id = owner.stack ? pool.add(StackFrame::size(owner)) : 0;
        const Scope suspended{scope.view.in_frame(owner, id), 0};
        if (owner.stack) {
            std::fill_n(pool[id], StackFrame::size(owner), 0);
            suspended.view.frame().depth() = depth;
            (above != 0 ? scope.view.in_frame(owner, above).frame().below() : scope.view.cell(*owner.stack)) =
                id;
            above = id;
        }
        if (earlier_.states[step.earlier].has_previous) read_previous(step.stack_owner, suspended.view);
        Placement* const placement = read_placement(step.earlier, step.stack_owner, Mode::Suspended);
        if (placement == nullptr) return void(fail());
        read_states(*placement, suspended);
        for (const StateIndex tip : placement->tips)
            suspended.view.frame().region(program_.states[tip].region) = tip;
        placement->uses += owner.stack ? 1 : 0;
    }
}

bool MachineReader::read_node(const Outline::Node* node, const Outline::Node* present, const Scope& scope) {
    using enum TreeKind;
    Word first = next_word();
    if (first == 0) return false;
    const Word second = node->kind == Parallel || node->kind == RoundRobin ? next_word() : 0;
    const bool timed = node->kind == Wait || node->kind == Timeout;
    const Flicks deadline =
        timed ? next_deadline(scope, present != nullptr ? lengthening(node->length, present->length) : 0) : 0;
    if (node->kind == Task) first = read_task(*node, present != nullptr, scope);
    if (node->kind == Machine) running_machines_.push_back(node->machine);

    const auto read_child = [&](const Outline::Node* child) {
        read_node(child, present != nullptr ? present + (child - node) : nullptr, scope);
    };
    if (chooses_child(node->kind)) {
        const Outline::Node* const child = child_of(node, first);
        child != nullptr ? read_child(child) : void(fail());
    } else {
        for (const auto* child = node + 1; child != node + node->size; child += child->size)
            read_child(child);
    }

    if (present == nullptr || failed_) return true;
    const TreeNode& target = *present->source;
    if (!fits(target, first, second)) fail();
    if (target.own_cells > 0) scope.view.cell(target.cell.value_or(0)) = first;
    if (target.own_cells > 1) scope.view.cell(target.cell.value_or(0) + 1) = second;
    if (timed && target.timer) scope.view.set_clock(target.timer->deadline, deadline);
    return true;
}

Word MachineReader::read_task(const Outline::Node& node, bool wanted, const Scope& scope) {
    const SavedTask* const task = next_task_ < saved_.tasks.size() ? &saved_.tasks[next_task_++] : nullptr;
    if (task == nullptr || task->agent != crowd_.storage().agent_at(scope.view.row()) ||
        task->function != node.task)
        return static_cast<Word>(fail());
    if (!wanted && task->record != 0) lost_tasks.push_back(task);
    return task->record;
}

void MachineReader::read_history(StateIndex earlier, const AgentView& view) {
    const StateIndex now = matching_[earlier].now;
    const State& owner = program_.states[now];
    const Placement* const placement =
        read_placement(earlier, owner.memory ? now : no_state, Mode::Remembered);
    if (placement == nullptr || (placement->active.empty() && !owner.parallel)) return;
    for (const StateIndex tip : placement->tips) view.memory(owner, program_.states[tip].region) = tip;
}

void MachineReader::read_kept_events(Agent agent, const AgentView& view) {
    for (std::int64_t left = next(0, most_kept_events); left > 0 && !failed_; --left) {
        const ShapeId shape =
            shapes_[static_cast<std::size_t>(next(0, static_cast<std::int64_t>(shapes_.size()) - 1))];
        const auto only =
            static_cast<StateIndex>(next(0, static_cast<std::int64_t>(earlier_.states.size()) - 1));
        Letter letter{.shape = shape, .only = matching_[only].now, .sender = {next_word(), next_word()}};
        letter.label.id = next_word();
        std::vector<Word> payload(crowd_.simulation().shapes()[shape].words());
        for (Word& word : payload) word = next_word();

        const bool is_ending = shape < first_event_key;
        const bool has_taker =
            is_ending ? crowd_.reacts() && shape != Shapes::none : crowd_.key_of(shape) != undeclared_key;
        if (!has_taker || (only != no_state && letter.only == no_state)) continue;
        if (keeps_events_) {
            WordPool& pool = view.block().pool;
            const WordPool::Id id = Letter::add(pool, letter, static_cast<std::uint32_t>(payload.size()));
            std::copy(payload.begin(), payload.end(), Letter::payload(pool, id));
            view.column<LetterQueue>(view.slots().kept).push(pool, id);
        } else if (only == no_state && !is_ending) {
            released.push_back({{.due = now_, .sender = letter.sender, .receiver = agent, .shape = shape},
                                std::move(payload)});
        }
    }
}

}  // namespace formic::runtime
