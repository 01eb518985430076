#include <algorithm>
#include <map>

#include "runtime/agent_view.hpp"
#include "runtime/saving/saved_world.hpp"
#include "runtime/simulation.hpp"

namespace formic::runtime {
namespace {

/// Writes `SavedCrowd::machines`. `MachineReader` reads them in the same order.
class MachineWriter {
public:
    MachineWriter(const Crowd& crowd, SavedCrowd& saved)
        : crowd_(crowd), program_(crowd.program()), saved_(saved), by_only_tip_(program_.states.size()) {
        for (StateIndex index = root_state; index < program_.states_end(); ++index) {
            for (const Outline::Timer& timer : saved.outline.states[index].cooldowns)
                cooldowns_.push_back(timer.column);
            if (program_.states[index].memory) remembering_.push_back(index);
        }
    }

    void add_agent(std::uint32_t row) {
        const AgentView view(crowd_, row);
        const Holds holds = crowd_.holds(row);
        const Pacing::Pace pace = crowd_.pacing().pace(row);
        const bool paused = (holds & hold::paused) != 0;
        const bool paced = pace.interval != 0 || pace.wait != 0 || pace.owed != 0;
        add((paused ? saved_flag::paused : 0) | ((holds & hold::faulted) != 0 ? saved_flag::faulted : 0) |
            (paced ? saved_flag::paced : 0));
        if (paused) add(crowd_.pacing().paused_at(row));
        if (paced) saved_.machines.insert(saved_.machines.end(), {pace.interval, pace.wait, pace.owed});
        add_inside(no_state, root_state, view);
        for (const std::uint32_t cooldown : cooldowns_) add(view.cooldown(cooldown));
        for (const StateIndex owner : remembering_)
            add(configuration(
                owner, [&](std::uint32_t region) { return view.memory(program_.states[owner], region); }));
        add_kept_events(view);
    }

private:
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
        tips_.clear();
        find_tips(head, innermost);
        if (tips_.empty()) return 0;
        std::uint32_t& number = tips_.size() == 1 ? by_only_tip_[tips_[0]] : by_tips_[tips_];
        if (number != 0) return number;
        saved_.configurations.push_back(tips_);
        return number = static_cast<std::uint32_t>(saved_.configurations.size());
    }

    void add_inside(StateIndex outer, StateIndex head, const AgentView& view) {
        const std::uint32_t number =
            configuration(head, [&](std::uint32_t region) { return view.innermost(region); });
        add(number);
        // By index, since a stack adds configurations meanwhile.
        for (std::size_t i = 0; number != 0 && i < saved_.configurations[number - 1].size(); ++i) {
            for (StateIndex index = saved_.configurations[number - 1][i]; index != outer;) {
                add_state(index, view);
                index = program_.states[index].parent;
                if (program_.states[index].parallel) break;
            }
        }
    }

    void add_state(StateIndex index, const AgentView& view) {
        const State& state = program_.states[index];
        const Outline::State& outlined = saved_.outline.states[index];
        if (state.entered) add(view.clock(*state.entered));
        for (const Outline::Timer& timer : outlined.timers) add(view.clock(timer.column));
        if (state.previous) add(view.cell(*state.previous));
        if (state.tree) add_node(outlined.tree.data(), view);
        if (!state.stack) return;
        WordPool::Id id = view.cell(*state.stack);
        add(id != 0 ? view.in_frame(state, id).frame().depth() : 0);
        for (; id != 0; id = view.in_frame(state, id).frame().below()) {
            const AgentView suspended = view.in_frame(state, id);
            if (state.previous) add(suspended.cell(*state.previous));
            add_inside(index, index, suspended);
        }
    }

    // A node's first number is 0 unless it is running.
    void add_node(const Outline::Node* outlined, const AgentView& view) {
        const TreeNode& node = *outlined->source;
        if (!view.is_running(node)) return add(0);
        const std::uint32_t cell = node.cell.value_or(0);
        if (node.kind == TreeKind::Task) add_task(outlined->task, view.cell(cell), view);
        if (chooses_child(node.kind)) {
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

    void add_kept_events(const AgentView& view) {
        LetterQueue kept = crowd_.storage().has(view.slots().kept)
                               ? view.column<LetterQueue>(view.slots().kept)
                               : LetterQueue();
        const WordPool& pool = view.block().pool;
        for (add(kept.size); kept.size > 0;) {
            const WordPool::Id id = kept.pop(pool);
            const Letter& letter = Letter::at(pool, id);
            saved_.machines.insert(saved_.machines.end(), {letter.shape, letter.only, letter.sender.row,
                                                           letter.sender.generation, letter.label.id});
            const Word* const payload = Letter::payload(pool, id);
            saved_.machines.insert(saved_.machines.end(), payload,
                                   payload + crowd_.simulation().shapes()[letter.shape].words());
        }
    }

    const Crowd& crowd_;
    const ProgramData& program_;
    SavedCrowd& saved_;
    std::vector<std::uint32_t> cooldowns_;
    std::vector<StateIndex> remembering_;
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
    saved.column.assign(storage.values<char>(index), std::size_t{storage.rows()} * storage.width(index));
    return saved;
}

SavedCrowd capture_crowd(const Crowd& crowd) {
    constexpr std::size_t usual_numbers_an_agent = 4;
    const Storage& storage = crowd.storage();
    SavedCrowd saved{Outline::of(crowd.program())};
    saved.free_rows.assign(storage.free_rows().begin(), storage.free_rows().end());
    std::copy_if(crowd.waiting.begin(), crowd.waiting.end(), std::back_inserter(saved.waiting),
                 [&](Agent agent) { return storage.roster().holds(agent); });
    for (std::uint32_t index = 0; index < saved.outline.variables.size(); ++index)
        saved.variables.push_back(capture_variable(crowd, index));
    for (const auto& block : crowd.blocks()) saved.transitions += block->transitions;

    MachineWriter machines(crowd, saved);
    saved.generations.reserve(storage.rows());
    saved.machines.reserve(usual_numbers_an_agent * storage.living());
    const bool leads = !crowd.program().members.empty();
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        const Agent agent{row, storage.roster().generations[row]};
        saved.generations.push_back(agent.generation % (1U << population_shift));
        if (!is_living(agent.generation)) continue;
        machines.add_agent(row);
        const auto members = leads ? crowd.simulation().squads().members_of(agent) : std::span<const Agent>();
        if (!members.empty()) saved.squads.push_back({agent, {members.begin(), members.end()}});
    }
    return saved;
}

}  // namespace

SavedWorld capture(Simulation& simulation) {
    SavedWorld saved{simulation.seed(), simulation.surroundings().now, simulation.ticks(),
                     simulation.symbols().texts()};
    const Shapes& shapes = simulation.shapes();
    for (ShapeId shape = 0; shape < shapes.size(); ++shape)
        saved.shapes.push_back(SavedShape::of(shapes[shape]));
    for (const auto& crowd : simulation.crowds()) saved.crowds.push_back(capture_crowd(*crowd));
    saved.next_serial = simulation.post_office().next_serial();
    simulation.post_office().for_each([&](const Message& m, const Word* payload) {
        saved.messages.push_back(
            {m.due, m.serial, m.sender, m.receiver, m.shape, m.label, m.from_host, m.counted, m.cancellable});
        saved.payloads.insert(saved.payloads.end(), payload, payload + shapes[m.shape].words());
    });
    return saved;
}

}  // namespace formic::runtime
