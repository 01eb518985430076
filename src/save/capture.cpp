#include <algorithm>
#include <map>

#include "runtime/agents/agent_view.hpp"
#include "runtime/world/simulation.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {
namespace {

/// Writes `SavedPopulation::machines`. `MachineReader` reads them in the same order.
class MachineWriter {
public:
    MachineWriter(const Crowd& crowd, SavedPopulation& saved)
        : crowd_(crowd), program_(crowd.program()), saved_(saved), by_only_tip_(program_.states.size()) {}

    void add_all() {
        const AgentView view(crowd_, 0);
        const std::uint32_t rows = crowd_.storage().rows();
        saved_.active.resize(rows);
        for (std::uint32_t row = 0; row < rows; ++row)
            saved_.active[row] = configuration(
                root_state, [&](std::uint32_t region) { return crowd_.innermost(region, row); });
        const std::vector<StateIndex> lasting = saved_.outline.with_lasting_memory();
        saved_.for_each_group([&](std::uint32_t number, AgentRows group) {
            add_inside(no_state, number, view, group);
            for (const StateIndex index : lasting) add_lasting(index, view, group);
        });
    }

private:
    using AgentRows = std::span<const std::uint32_t>;

    void add_lasting(StateIndex index, const AgentView& view, AgentRows rows) {
        const State& state = program_.states[index];
        for (const Outline::Timer& timer : saved_.outline.states[index].cooldowns) {
            for (const std::uint32_t row : rows) add(view.at(row).cooldown(timer.column));
        }
        if (!state.memory) return;
        for (const std::uint32_t row : rows)
            add(configuration(index,
                              [&](std::uint32_t region) { return view.at(row).memory(state, region); }));
    }

    void add(std::int64_t number) { saved_.machines.push_back(number); }

    template <class Innermost>
    void find_tips(StateIndex head, const Innermost& innermost) {
        const StateIndex tip = innermost(program_.states[head].region);
        if (tip == no_state) return;
        tips_.push_back(tip);
        if (!program_.states[tip].parallel) return;
        for (StateIndex child = tip + 1; child < program_.states[tip].end;
             child = program_.states[child].end) {
            if (program_.states[child].restores == History::None) find_tips(child, innermost);
        }
    }

    /// Its number, from 1, or 0 if no state is active.
    template <class Innermost>
    std::uint32_t configuration(StateIndex head, const Innermost& innermost) {
        if (const std::uint32_t known = by_only_tip_[innermost(program_.states[head].region)]) return known;
        tips_.clear();
        find_tips(head, innermost);
        if (tips_.empty()) return 0;
        std::uint32_t& number =
            !program_.states[tips_[0]].parallel ? by_only_tip_[tips_[0]] : by_tips_[tips_];
        if (number != 0) return number;
        saved_.configurations.push_back(tips_);
        return number = static_cast<std::uint32_t>(saved_.configurations.size());
    }

    void add_inside(StateIndex outer, std::uint32_t number, const AgentView& view, AgentRows rows) {
        // By index, since a stack adds configurations meanwhile.
        // NOLINTNEXTLINE(modernize-loop-convert)
        for (std::size_t i = 0; i < saved_.configurations[number - 1].size(); ++i) {
            for (StateIndex index = saved_.configurations[number - 1][i]; index != outer;) {
                add_state(index, view, rows);
                index = program_.states[index].parent;
                if (program_.states[index].parallel) break;
            }
        }
    }

    void add_state(StateIndex index, const AgentView& view, AgentRows rows) {
        const State& state = program_.states[index];
        const Outline::State& outlined = saved_.outline.states[index];
        const auto add_clock = [&](ClockIndex clock) {
            for (const std::uint32_t row : rows) add(view.at(row).clock(clock));
        };
        if (state.entered) add_clock(*state.entered);
        for (const Outline::Timer& timer : outlined.timers) add_clock(timer.column);
        if (!state.previous && !state.tree && !state.stack) return;
        for (const std::uint32_t row : rows) {
            if (state.previous) add(view.at(row).cell(*state.previous));
            if (state.tree) add_node(outlined.tree.data(), view.at(row));
            if (state.stack) add_stack(index, view.at(row).cell(*state.stack), view.at(row));
        }
    }

    void add_stack(StateIndex owner, WordPool::Id top, const AgentView& view) {
        const State& state = program_.states[owner];
        const std::uint32_t row = view.row();
        add(top != 0 ? view.in_frame(state, top).frame().depth() : 0);
        for (WordPool::Id id = top; id != 0; id = view.in_frame(state, id).frame().below()) {
            const AgentView suspended = view.in_frame(state, id);
            if (state.previous) add(suspended.cell(*state.previous));
            const std::uint32_t number =
                configuration(owner, [&](std::uint32_t region) { return suspended.innermost(region); });
            add(number);
            add_inside(owner, number, suspended, {&row, 1});
        }
    }

    // A node's first number is 0 unless it is running.
    void add_node(const Outline::Node* outlined, const AgentView& view) {
        const TreeNode& node = *outlined->source;
        if (!view.is_running(node)) return add(0);
        const std::uint32_t cell = node.cell.value_or(0);
        if (node.kind == TreeKind::Task) add_task(outlined->task, view.cell(cell), view);
        if (info_of(node.kind).progress == TreeKindInfo::Progress::Child) {
            const Outline::Node* child = outlined + 1;
            Word number = 1;
            for (; node.own_cells > 0 ? number != view.cell(cell) : !child->source->cell; ++number)
                child += child->size;
            add(number);
            return add_node(child, view);
        }
        add(node.own_cells > 0 && node.kind != TreeKind::Task ? view.cell(cell) : 1);
        if (node.own_cells > 1) add(view.cell(cell + 1));
        if (node.timer && node.kind != TreeKind::Cooldown) add(view.clock(node.timer->deadline));
        for (const auto* child = outlined + 1; child != outlined + outlined->size; child += child->size)
            add_node(child, view);
    }

    void add_task(const std::string& function, WordPool::Id record, const AgentView& view) {
        const WordPool& pool = view.block().tasks;
        const auto* const data = reinterpret_cast<const char*>(pool[record] + TaskRecord::header_words);
        saved_.tasks.push_back({crowd_.storage().agent_at(view.row()),
                                function,
                                TaskRecord::at(pool, record).result,
                                {data, crowd_.front().binding(function)->function.task_bytes.value_or(0)},
                                record});
    }

    const Crowd& crowd_;
    const ProgramData& program_;
    SavedPopulation& saved_;
    Tips tips_;
    std::vector<std::uint32_t> by_only_tip_;
    std::map<Tips, std::uint32_t> by_tips_;
};

SavedVariable capture_variable(const Crowd& crowd, std::uint32_t index) {
    const Storage& storage = crowd.storage();
    SavedVariable saved{crowd.variables().shared()[index]};
    if (!storage.has(index)) return saved;
    if (crowd.program().variables[index].role == Role::Param) {
        for (std::uint32_t row = 0; row < storage.rows(); ++row)
            saved.overridden.push_back(crowd.variables().overridden(index, row) ? 1 : 0);
        if (saved.overridden.find('\1') == std::string::npos) return {saved.shared};
    }
    saved.column.borrowed = {storage.values<char>(index), std::size_t{storage.rows()} * storage.width(index)};
    return saved;
}

void capture_holds(const Crowd& crowd, SavedPopulation& saved) {
    const auto has_holds = [](const auto& block) { return block->held > 0; };
    if (!crowd.storage().has(crowd.storage().slots().dt) &&
        std::none_of(crowd.blocks().begin(), crowd.blocks().end(), has_holds))
        return;
    for (std::uint32_t row = 0; row < crowd.storage().rows(); ++row) {
        const bool faulted = (crowd.holds(row) & hold::faulted) != 0;
        const bool paused = (crowd.holds(row) & hold::paused) != 0;
        const auto [owed, interval, wait] = crowd.pacing().pace(row);
        if (is_living(saved.generations[row]) &&
            (faulted || paused || interval != 0 || wait != 0 || owed != 0))
            saved.holds.push_back(
                {row, faulted, paused, paused ? crowd.pacing().paused_at(row) : 0, interval, wait, owed});
    }
}

void capture_kept_events(const Crowd& crowd, SavedPopulation& saved) {
    const Storage& storage = crowd.storage();
    for (std::uint32_t row = 0; storage.has(storage.slots().kept) && row < storage.rows(); ++row) {
        const WordPool& pool = crowd.block_of(row).pool;
        for (EventQueue kept = storage.values<EventQueue>(storage.slots().kept)[row]; kept.size > 0;) {
            const WordPool::Id id = kept.pop(pool);
            const QueuedEvent& letter = QueuedEvent::at(pool, id);
            const Word* const payload = QueuedEvent::payload(pool, id);
            saved.kept.push_back(
                {row,
                 letter.event_type,
                 static_cast<StateIndex>(letter.only),
                 letter.sender,
                 letter.label,
                 {payload, payload + crowd.simulation().event_types()[letter.event_type].words()}});
        }
    }
}

SavedPopulation capture_crowd(const Crowd& crowd) {
    const Storage& storage = crowd.storage();
    SavedPopulation saved{Outline::of(crowd.program())};
    saved.free_rows.assign(storage.free_rows().begin(), storage.free_rows().end());
    std::copy_if(crowd.waiting.begin(), crowd.waiting.end(), std::back_inserter(saved.waiting),
                 [&](Agent agent) { return storage.roster().holds(agent); });
    for (std::uint32_t index = 0; index < saved.outline.variables.size(); ++index)
        saved.variables.push_back(capture_variable(crowd, index));
    for (const auto& block : crowd.blocks()) saved.transitions += block->transitions;

    saved.generations.assign(storage.roster().generations, storage.roster().generations + storage.rows());
    for (std::uint32_t& generation : saved.generations) generation %= 1U << population_shift;

    saved.machines.reserve(storage.living());
    MachineWriter(crowd, saved).add_all();
    capture_holds(crowd, saved);
    capture_kept_events(crowd, saved);
    for (std::uint32_t row = 0; !crowd.program().members.empty() && row < storage.rows(); ++row) {
        const std::span members = crowd.simulation().squads().members_of(storage.agent_at(row));
        if (!members.empty())
            saved.squads.push_back({storage.agent_at(row), {members.begin(), members.end()}});
    }
    return saved;
}

}  // namespace

SavedWorld capture(Simulation& simulation) {
    SavedWorld saved{simulation.seed(), simulation.context().now, simulation.ticks(),
                     simulation.symbols().texts()};
    const EventTypes& event_types = simulation.event_types();
    for (EventTypeId event_type = 0; event_type < event_types.size(); ++event_type)
        saved.event_types.push_back(SavedEventType::of(event_types[event_type]));
    for (const auto& crowd : simulation.crowds()) saved.crowds.push_back(capture_crowd(*crowd));
    saved.next_serial = simulation.post_office().next_serial();
    simulation.post_office().for_each([&](const Message& m, const Word* payload) {
        saved.messages.push_back({m.due, m.serial, m.sender, m.receiver, m.event_type, m.label, m.from_host,
                                  m.counted, m.cancellable});
        saved.payloads.insert(saved.payloads.end(), payload, payload + event_types[m.event_type].words());
    });
    return saved;
}

}  // namespace formic::runtime
