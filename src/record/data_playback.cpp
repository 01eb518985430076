// The part of `HostPlayback` that gives agents, populations and the world their data.
#include <algorithm>

#include "record/host_playback.hpp"

namespace formic::replay {
namespace {

namespace act = runtime::act;
using runtime::AgentTable;
using runtime::population_of;

// A replacement may have given the variable another name.
std::optional<std::uint32_t> find_variable(const AgentTable& table, const std::string& name) {
    const std::vector<runtime::Variable>& variables = table.program().variables;
    const auto found =
        std::find_if(variables.begin(), variables.end(), [&](const runtime::Variable& variable) {
            return variable.role != Role::Hidden && variable.is_or_was_called(name);
        });
    if (found == variables.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - variables.begin());
}

// A replacement may do without it.
std::optional<std::uint32_t> find_column(const AgentTable& table, const std::string& name) {
    const auto variable = find_variable(table, name);
    return variable && table.program().variables[*variable].is_column() ? variable : std::nullopt;
}

std::string_view present_name(const Population& population, const std::string& name) {
    const AgentTable& table = runtime::table_of(population);
    const auto variable = find_variable(table, name);
    return variable ? table.program().variables[*variable].name : name;
}

std::string_view present_global(World& world, const std::string& recorded) {
    std::string_view name = recorded;
    for (const Population* population : world.populations()) {
        if (!runtime::simulation_of(world).globals().declaration(name))
            name = present_name(*population, recorded);
    }
    return name;
}

}  // namespace

Status HostPlayback::repeat(const act::Write& write) {
    return in_population(write.population, [&](Population& population) -> Status {
        const AgentTable& table = runtime::table_of(population);
        const auto index = find_column(table, write.variable);
        if (!index) return {};
        const std::size_t width = bytes_in(write.type);
        std::string_view values = write.values;
        std::uint64_t row = 0;
        for (const auto& [gap, rows] : write.runs) {
            row += gap;
            if (rows * width > values.size()) return senseless_act();
            for (const std::uint64_t end = row + rows; row < end; ++row, values.remove_prefix(width)) {
                const auto value =
                    convert(value_at(values.data(), write.type), table.program().variables[*index].type());
                if (value && row < table.storage().rows())
                    table.storage().write(*index, static_cast<std::uint32_t>(row), *value);
            }
        }
        return {};
    });
}

Status HostPlayback::repeat(const act::WriteItems& write) {
    return in_population(write.population, [&](Population& population) -> Status {
        const AgentTable& table = runtime::table_of(population);
        const auto index = find_column(table, write.variable);
        if (!index || !table.program().variables[*index].collection) return {};
        for (const auto& [row, items] : write.rows) {
            if (!runtime::is_sound(items)) return senseless_act();
            if (row >= table.storage().rows()) continue;
            runtime::put_items(table.variables().collection(*index, row), items,
                               runtime::simulation_of(world_).context());
        }
        return {};
    });
}

Status HostPlayback::repeat(const act::SetGiven& set) {
    const AgentTable* const table = runtime::simulation_of(world_).agents().table_of_living(set.agent);
    if (table == nullptr || !runtime::is_living(set.agent.generation)) return senseless_act();
    const auto index = find_column(*table, set.variable);
    if (const auto given = index ? table->program().variables[*index].given : std::nullopt)
        table->storage().write(*given, set.agent.row, set.given);
    return {};
}

Status HostPlayback::repeat(const act::SetUserValue& set) {
    return in_population(population_of(set.agent), [&](Population& population) {
        return population.set_user_value(set.agent, set.value);
    });
}

Status HostPlayback::repeat(const act::Spawn& spawn) {
    return in_population(spawn.population, [&](Population& population) -> Result<Agent> {
        std::vector<NamedValue> values;
        values.reserve(spawn.values.size());
        for (const auto& [name, value] : spawn.values)
            values.push_back({present_name(population, name), value});
        SpawnOptions options{.user_value = spawn.user_value};
        for (const auto& [name, items] : spawn.collections) {
            if (!runtime::is_sound(items)) return senseless_act();
            options.items.push_back({present_name(population, name), items});
        }
        return population.spawn(values, options);
    });
}

Status HostPlayback::repeat(const act::Override& set) {
    return in_population(population_of(set.agent), [&](Population& population) {
        return population.set(set.agent, present_name(population, set.param.name), set.param.value);
    });
}

Status HostPlayback::repeat(const act::SetParam& set) {
    return in_population(set.population, [&](Population& population) {
        return population.set_param(present_name(population, set.param.name), set.param.value);
    });
}

Status HostPlayback::repeat(const act::SetGlobal& set) {
    return world_.set_global(present_global(world_, set.global.name), set.global.value);
}

Status HostPlayback::repeat(const act::SetParamItems& set) {
    if (!runtime::is_sound(set.param.items)) return senseless_act();
    return in_population(set.population, [&](Population& population) {
        const std::string_view name = present_name(population, set.param.name);
        return set.agent != Agent{} ? population.set_items(set.agent, name, set.param.items)
                                    : population.set_param_items(name, set.param.items);
    });
}

Status HostPlayback::repeat(const act::SetGlobalItems& set) {
    if (!runtime::is_sound(set.global.items)) return senseless_act();
    return world_.set_global_items(present_global(world_, set.global.name), set.global.items);
}

}  // namespace formic::replay
