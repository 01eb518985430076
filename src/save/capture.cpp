#include <algorithm>
#include <map>
#include <set>

#include "runtime/agents/column_cursor.hpp"
#include "runtime/world/simulation.hpp"
#include "save/kept_events.hpp"
#include "save/saved_scripts.hpp"
#include "save/saved_variables.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {
namespace {

/// Writes `SavedPopulation::memory`, with the configurations and the tasks that it refers to.
class MemoryWriter : public MemoryVisitor {
public:
    MemoryWriter(const PopulationRunner& runner, SavedPopulation& saved)
        : runner_(runner), program_(runner.program()), saved_(saved), by_only_tip_(program_.states.size()) {}

    void add_all() {
        const AgentTable& table = runner_.table();
        saved_.active.resize(saved_.generations.size());
        for (std::uint32_t own = 0; own < saved_.active.size(); ++own) {
            const std::uint32_t row = saved_.table_row(own);
            saved_.active[own] =
                configuration(root_state, [&](std::uint32_t region) { return table.innermost(region, row); });
        }
        saved_.for_each_group([&](std::uint32_t number, std::span<const std::uint32_t> rows) {
            ColumnCursor cursor(AgentView(table, 0), rows, *this);
            const Tips tips = saved_.configurations[number - 1];  // A stack may add others meanwhile.
            walk_memory(program_.memory, tips, cursor);
        });
    }

    void field(StateIndex /*state*/, const MemoryField& field, const AgentView& view) {
        add(view.get(field));
        if (field.kind != MemoryField::Kind::Bookmark || !saved_.has_finished_steps || view.get(field) == 0)
            return;
        view.for_each_shelved_step(field, [&](const FinishedStep& step) { add_step(step); });
        add(0);
    }
    void history(StateIndex owner, const AgentView& view) {
        add(configuration(
            owner, [&](std::uint32_t region) { return view.remembered(program_.states[owner], region); }));
    }
    void previous(Word children) { add(children); }
    void node(const NodeMemory& /*node*/, Word progress, const AgentView& /*view*/) { add(progress); }
    void task(const NodeMemory& node, WordPool::Id record, const AgentView& view) {
        const WordPool& pool = view.block().tasks;
        const auto* const data = reinterpret_cast<const char*>(pool[record] + TaskRecord::header_words);
        saved_.tasks.push_back(
            {runner_.table().storage().agent_at(view.row()),
             node.task,
             TaskRecord::at(pool, record).result,
             {data, runner_.host().given(node.task)->function.task_bytes.value_or(0)},
             record,
             TaskRecord::at(pool, record).has_token ? SavedTask::Token::Taken : SavedTask::Token::NotTaken,
             TaskRecord::value_of(pool, record)});
    }
    void end_tree(StateIndex state, const AgentView& view) {
        if (!saved_.has_finished_steps) return;
        view.for_each_finished_step(state, [&](const FinishedStep& step) { add_step(step); });
        add(0);
    }
    void stack(Word depth) { add(depth); }
    void suspended(const Tips& tips) {
        tips_ = tips;
        add(number_of_tips());
    }

private:
    void add(std::int64_t number) { saved_.memory.push_back(number); }
    void add_step(const FinishedStep& step) {
        add(step.place + 1);
        add(step.is_open ? open_step : step.succeeded ? 1 : 0);
    }

    /// Its number, from 1, or 0 if no state is active.
    template <class Innermost>
    std::uint32_t configuration(StateIndex head, const Innermost& innermost) {
        if (const std::uint32_t known = by_only_tip_[innermost(program_.states[head].region)]) return known;
        tips_.clear();
        find_tips(program_, head, innermost, tips_);
        return number_of_tips();
    }

    std::uint32_t number_of_tips() {
        std::erase(tips_, no_state);
        if (tips_.empty()) return 0;
        std::uint32_t& number =
            !program_.states[tips_[0]].parallel ? by_only_tip_[tips_[0]] : by_tips_[tips_];
        if (number != 0) return number;
        saved_.configurations.push_back(tips_);
        return number = static_cast<std::uint32_t>(saved_.configurations.size());
    }

    const PopulationRunner& runner_;
    const ProgramData& program_;
    SavedPopulation& saved_;
    Tips tips_;
    std::vector<std::uint32_t> by_only_tip_;
    std::map<Tips, std::uint32_t> by_tips_;
};

void capture_holds(const AgentTable& table, SavedPopulation& saved) {
    const auto has_holds = [](const auto& block) { return block->held > 0; };
    if (!table.storage().has(table.storage().slots().dt) &&
        std::none_of(table.blocks().begin(), table.blocks().end(), has_holds))
        return;
    for (std::uint32_t own = 0; own < saved.generations.size(); ++own) {
        const std::uint32_t row = saved.table_row(own);
        const bool faulted = (table.holds(row) & hold::faulted) != 0;
        const bool paused = (table.holds(row) & hold::paused) != 0;
        const auto [owed, interval, wait] = table.pacing().pace(row);
        if (is_living(saved.generations[own]) &&
            (faulted || paused || interval != 0 || wait != 0 || owed != 0))
            saved.holds.push_back(
                {row, faulted, paused, paused ? table.pacing().paused_at(row) : 0, interval, wait, owed});
    }
}

/// All but the variables, once it has its `generations`.
void capture_agents(const PopulationRunner& runner, const Squads& squads, SavedPopulation& saved) {
    const AgentTable& table = runner.table();
    saved.has_finished_steps =
        std::ranges::any_of(table.blocks(), [](const auto& block) { return !block->finished_steps.empty(); });
    MemoryWriter(runner, saved).add_all();
    capture_holds(table, saved);
    capture_kept_events(table, saved);
    for (std::uint32_t own = 0; !table.program().members.empty() && own < saved.generations.size(); ++own) {
        const Agent leader = table.storage().agent_at(saved.table_row(own));
        const std::span members = squads.members_of(leader);
        if (!members.empty()) saved.squads.push_back({leader, {members.begin(), members.end()}});
    }
}

/// Gives it its `generations`, and for that `table_rows` unless all rows are alive.
void list_living_rows(const Storage& storage, SavedPopulation& saved) {
    const std::uint32_t* const generations = storage.roster().generations;
    if (storage.living() == storage.rows())
        return saved.generations.assign(generations, generations + storage.rows());
    saved.generations.reserve(storage.living());
    saved.table_rows.reserve(storage.living());
    storage.for_each_occupied([&](std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t row = first; row < end; ++row) {
            if (!is_living(generations[row])) continue;
            saved.generations.push_back(generations[row]);
            saved.table_rows.push_back(row);
        }
    });
}

void list_all_rows(const Storage& storage, SavedPopulation& saved) {
    saved.generations.assign(storage.roster().generations, storage.roster().generations + storage.rows());
    saved.free_rows.reserve(storage.free_rows().size());
    storage.free_rows().for_each([&](std::uint32_t row) { saved.free_rows.push_back(row); });
}

SavedPopulation capture_population(Simulation& simulation, const PopulationRunner& runner,
                                   void (*list_rows)(const Storage&, SavedPopulation&)) {
    const AgentTable& table = runner.table();
    const Storage& storage = table.storage();
    SavedPopulation saved{table.program().memory};
    list_rows(storage, saved);
    for (std::uint32_t& generation : saved.generations) generation %= 1U << population_shift;
    std::copy_if(table.waiting.begin(), table.waiting.end(), std::back_inserter(saved.waiting),
                 [&](Agent agent) { return storage.roster().holds(agent); });
    capture_variables(table, simulation.globals(), simulation.context(), saved);
    for (const auto& block : table.blocks()) saved.transitions += block->transitions;
    saved.scripts = capture_scripts(runner);
    saved.memory.reserve(storage.living());
    capture_agents(runner, simulation.squads(), saved);
    return saved;
}

/// Those that a kept agent leads, and that have a member which is rebuilt.
void capture_mixed_squads(Simulation& simulation, const std::vector<bool>& is_rebuilt, SavedWorld& saved) {
    std::set<Agent> leaders;
    for (const AgentTable* const table : simulation.agents().tables()) {
        const Storage& storage = table->storage();
        if (!is_rebuilt[table->index()] || !storage.has(storage.slots().leader)) continue;
        for (std::uint32_t row = 0; row < storage.rows(); ++row) {
            const Agent leader = simulation.squads().leader_of(storage.agent_at(row));
            if (leader != Agent{} && !is_rebuilt[population_of(leader)]) leaders.insert(leader);
        }
    }
    for (const Agent leader : leaders) {
        const std::span members = simulation.squads().members_of(leader);
        saved.populations[population_of(leader)].squads.push_back({leader, {members.begin(), members.end()}});
    }
}

SavedWorld capture_all_but_populations(Simulation& simulation) {
    SavedWorld saved{simulation.context().seed, simulation.context().now, simulation.context().ticks,
                     simulation.symbols().texts()};
    const EventTypes& event_types = simulation.event_types();
    for (EventTypeId event_type = 0; event_type < event_types.size(); ++event_type)
        saved.event_types.push_back(SavedEventType::of(event_types[event_type]));
    capture_mail(simulation, saved);
    return saved;
}

}  // namespace

SavedPopulation capture_rows(Simulation& simulation, const AgentTable& table,
                             std::vector<std::uint32_t> rows) {
    SavedPopulation saved{table.program().memory};
    saved.generations.assign(rows.size(), 1);
    saved.table_rows = std::move(rows);
    capture_own_variables(table, simulation.context(), saved);
    capture_agents(simulation.runner_of(table), simulation.squads(), saved);
    return saved;
}

SavedWorld capture(Simulation& simulation) {
    SavedWorld saved = capture_all_but_populations(simulation);
    for (const auto& runner : simulation.runners()) {
        saved.populations.push_back(capture_population(simulation, *runner, list_living_rows));
        const Storage& storage = runner->table().storage();
        if (storage.living() < storage.rows()) saved.dead_rows.push_back(SavedDeadRows::of(runner->table()));
    }
    return saved;
}

SavedWorld capture_for_reload(Simulation& simulation, const std::vector<bool>& is_rebuilt) {
    SavedWorld saved = capture_all_but_populations(simulation);
    for (const auto& runner : simulation.runners()) {
        if (is_rebuilt[runner->table().index()]) {
            saved.populations.push_back(capture_population(simulation, *runner, list_all_rows));
            continue;
        }
        SavedPopulation& kept = saved.populations.emplace_back();
        kept.description.fingerprint = runner->program().memory.fingerprint;
        kept.kept_roster = &runner->table().storage().roster();
    }
    capture_mixed_squads(simulation, is_rebuilt, saved);
    return saved;
}

}  // namespace formic::runtime
