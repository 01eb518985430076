#include "save/lineup.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/wording.hpp"

namespace formic::runtime {
namespace {

constexpr std::string_view vacant_prefix = "vacant_population_";

/// What the compiler makes of a behaviour that has nothing but this name.
Program vacant_program(const std::string& name) {
    const std::string file = name + ".yaml";
    const auto source = std::make_shared<const SourceFile>(file, fmt::format("behavior: {}\n", name));
    ProgramData data{
        .name = name, .vacant = true, .where = {source}, .origin = {.files = {{file, source}}, .given = 1}};
    data.states.resize(root_state + 1);
    State& root = data.states[root_state];
    root.end = root_state + 1;
    root.state_group = root_state_group;
    root.inside = root.inside_end = data.workspace;
    data.state_groups = {{}, {.example = root_state, .end = root_state_group + 1}};
    data.memory = {.name = name, .states = std::vector<StateMemory>(root_state + 1)};
    return ProgramData::wrap(std::move(data));
}

const PopulationRunner* heir_of(const Simulation& simulation, std::string_view name) {
    if (const AgentTable* const table = simulation.agents().find(name)) return &simulation.runner_of(*table);
    for (const auto& runner : simulation.runners()) {
        if (runner->program().is_or_was_called(name)) return runner.get();
    }
    return nullptr;
}

}  // namespace

Result<Lineup> line_up_save(const Simulation& simulation, SavedWorld& saved, const LoadOptions& options) {
    std::set<std::string, std::less<>> names;
    for (const SavedPopulation& population : saved.populations) {
        if (!names.insert(population.description.name).second)
            return Error("the save is damaged: its agents make no sense");
    }
    Lineup lineup;
    std::set<const PopulationRunner*> taken;
    std::size_t vacancies = 0;
    for (SavedPopulation& population : saved.populations) {
        const std::string name = population.description.name;
        const auto agents =
            static_cast<std::size_t>(std::ranges::count_if(population.generations, is_living));
        const PopulationRunner* heir = heir_of(simulation, name);
        const bool has_own =
            heir != nullptr && heir->program().name != name && names.contains(heir->program().name);
        if (heir != nullptr && !has_own && taken.insert(heir).second) {
            lineup.entries.push_back({heir, heir->table().handle(), !heir->program().vacant});
            continue;
        }
        if (agents > 0 && !options.drop_unknown_populations)
            return Error(fmt::format(
                "the save has {} of '{}', and the world has no behaviour for them; add it, name it "
                "in another's 'renamed_from', or load with drop_unknown_populations",
                counted(agents, "agent"), name));
        if (!name.starts_with(vacant_prefix))
            lineup.dropped.push_back({name, Change::Part::Behavior, Change::Fate::Dropped, name, {}, agents});
        std::string vacant;
        do {
            vacant = fmt::format("{}{}", vacant_prefix, ++vacancies);
        } while (vacant != name && names.contains(vacant));
        heir = heir_of(simulation, vacant);
        taken.insert(heir);
        lineup.entries.push_back(
            {heir, heir != nullptr ? heir->table().handle() : vacant_program(vacant), false});
        population = {ProgramData::of(lineup.entries.back().program).memory};
    }
    for (const auto& runner : simulation.runners()) {
        if (!taken.contains(runner.get())) lineup.entries.push_back({runner.get(), runner->table().handle()});
    }
    return lineup;
}

Result<Lineup> line_up_reload(const Simulation& simulation, std::span<const Program> programs) {
    Lineup lineup;
    for (const auto& runner : simulation.runners())
        lineup.entries.push_back({runner.get(), runner->table().handle(), false, true});
    std::set<std::string_view> names;
    for (const Program& program : programs) {
        const ProgramData& data = ProgramData::of(program);
        const AgentTable* table = simulation.agents().find(data.name);
        for (const std::string& earlier : data.renamed_from) {
            const AgentTable* const renamed = simulation.agents().find(earlier);
            if (renamed != nullptr && table != nullptr && renamed != table)
                return error_at(
                    data.where,
                    fmt::format("'{}' cannot be renamed: the world already has a behaviour called '{}'",
                                earlier, table->program().name));
            if (renamed != nullptr) table = renamed;
        }
        if (table == nullptr) {
            NearestName nearest(data.name);
            for (const auto& runner : simulation.runners()) nearest.consider(runner->program().name);
            return error_at(data.where, fmt::format("the world has no behaviour called '{}'{}", data.name,
                                                    nearest.hint()));
        }
        Lineup::Entry& entry = lineup.entries[table->index()];
        if (entry.is_reported || !names.insert(data.name).second)
            return error_at(data.where,
                            fmt::format("there are two new versions of '{}'", table->program().name));
        entry = {entry.earlier, program};
    }
    return lineup;
}

}  // namespace formic::runtime
