// The part of `Population` through which the host reads and writes data, also that of an agent that it
// spawns.
#include <optional>

#include <fmt/core.h>

#include <formic/population.hpp>

#include "base/diagnostics.hpp"
#include "base/platform/float_mode.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/items.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic {
namespace {

using runtime::AgentTable;
using runtime::Assignment;
using runtime::LooseCollection;
using runtime::Simulation;
using runtime::stale_handle;
using runtime::Variable;
using runtime::wrong_call;

struct ItemsAssignment {
    std::uint32_t variable;
    LooseCollection contents;
};

/// `for_items` is the call that takes a list or a map instead.
Result<std::uint32_t> find_value(const AgentTable& table, std::string_view name, std::string_view for_items) {
    auto index = table.variables().find(name);
    if (!index || !table.program().variables[*index].collection) return index;
    return wrong_call(table.program().variables[*index], for_items);
}

Result<std::uint32_t> find_items(const AgentTable& table, std::string_view name, std::string_view for_value) {
    auto index = table.variables().find(name);
    if (!index || table.program().variables[*index].collection) return index;
    return wrong_call(table.program().variables[*index], for_value);
}

Result<Assignment> check_value(const AgentTable& table, const NamedValue& named, std::string_view for_items) {
    const auto index = find_value(table, named.name, for_items);
    if (!index) return index.error();
    const auto value = runtime::accept_value(table.program().variables[*index], named.value);
    if (!value) return value.error();
    return Assignment{*index, *value};
}

Result<ItemsAssignment> check_items(const Simulation& simulation, const AgentTable& table,
                                    std::string_view name, const Items& items, std::string_view for_value) {
    const auto index = find_items(table, name, for_value);
    if (!index) return index.error();
    auto contents = runtime::accept_items(table.program().variables[*index], items, simulation.context());
    if (!contents) return contents.error();
    return ItemsAssignment{*index, *std::move(contents)};
}

Status check_param(const Variable& variable) {
    if (variable.role == Role::Param) return {};
    return error_at(variable.where, fmt::format("'{}' is not a param", variable.name));
}

/// Sets a value, or the contents of a list or a map. Observers find what goes into an input or a var in its
/// column, and the caller tells them of a param.
template <class Contents>
Status set_for_agent(Simulation& simulation, AgentTable& table, Agent agent, std::uint32_t index,
                     const Contents& contents) {
    const Variable& variable = table.program().variables[index];
    if (variable.role == Role::Param) {
        if (simulation.busy()) return Simulation::refuse_while_busy("override a param");
        if (Status made = table.variables().make_per_agent(index); !made) return made;
    }
    const auto is_given = [&] {
        return variable.given && table.storage().values<bool>(*variable.given)[agent.row];
    };
    const bool was_given = is_given();
    table.variables().set(index, agent.row, contents);
    if (is_given() == was_given) return {};
    for (const auto& observer : simulation.observers()) observer->given_set(agent, variable, !was_given);
    return {};
}

/// One call of `spawn`.
class HostSpawn {
public:
    HostSpawn(Simulation& simulation, runtime::PopulationRunner& runner, std::span<const NamedValue> values,
              const SpawnOptions& options)
        : simulation_(simulation),
          runner_(runner),
          table_(runner.table()),
          values_(values),
          options_(options) {}

    Result<Agent> run() {
        for (const NamedValue& named : values_) {
            const auto checked = check(named);
            if (!checked) return checked.error();
            if (const Status made = make_column(checked->variable); !made) return made.error();
        }
        for (const auto& [name, items] : options_.items) {
            auto checked = check_items(simulation_, table_, name, items, "the values of spawn");
            if (!checked) return checked.error();
            if (const Status made = make_column(checked->variable); !made) return made.error();
            collections_.push_back(*std::move(checked));
        }
        return simulation_.busy() ? at_commit() : at_once();
    }

private:
    // Values are checked again as they are used, so that a spawn needs no memory for them.
    [[nodiscard]] Result<Assignment> check(const NamedValue& named) const {
        return check_value(table_, named, "SpawnOptions::items");
    }

    // While code runs, that is left to the commit.
    Status make_column(std::uint32_t variable) {
        return simulation_.busy() ? Status() : table_.variables().make_per_agent(variable);
    }

    // Once the agent is made, nothing may fail.
    bool make_room_for_user_value() {
        runtime::Storage& storage = table_.storage();
        const runtime::Slot slot = storage.slots().user_value;
        return options_.user_value == 0 || storage.has(slot) ||
               storage.try_add_column(slot, sizeof options_.user_value);
    }

    Result<Agent> at_commit() {
        runtime::Committer& committer = simulation_.committer();
        const auto call = simulation_.host_call();
        if (!call) return call.error();
        if (committer.is_spawning_spent())
            return Error("agents have spawned others as they entered too many times over");
        if (table_.storage().is_full()) return Error("the population is full");
        for (const auto& observer : simulation_.observers())
            observer->spawn_requested(table_, values_, options_);

        // Which row a thread got would depend on the other threads.
        const Agent agent = call->thread_safe ? Agent{} : table_.storage().promise();
        runtime::HostRequests& requests = call->thread_safe ? call->requests : committer.promised;
        requests.add_spawn(table_.index(), agent, options_.user_value);
        for (const NamedValue& named : values_) requests.assign(*check(named));
        for (const auto& [variable, contents] : collections_) requests.assign(variable, contents.words());
        return agent;
    }

    Result<Agent> at_once() {
        if (const Status room = runner_.make_room(1, true); !room) return room.error();
        if (!make_room_for_user_value()) return runtime::no_memory_for_column();
        for (const auto& observer : simulation_.observers())
            observer->spawn_begins(table_, values_, options_);
        const Agent agent = table_.create();
        for (const NamedValue& named : values_) {
            const Assignment checked = *check(named);
            table_.variables().set(checked.variable, agent.row, checked.value);
        }
        for (const auto& [variable, contents] : collections_)
            table_.variables().set(variable, agent.row, contents.collection());
        if (options_.user_value != 0) *table_.set_user_value(agent.row, options_.user_value);
        start(agent);
        for (const auto& observer : simulation_.observers()) observer->spawn_or_despawn_ends(table_, agent);
        return agent;
    }

    void start(Agent agent) {
        const Simulation::Busy busy(simulation_);
        runner_.initialize({&agent, 1});
        table_.freeze_for_others({&agent, 1}, true);
        runner_.start({&agent, 1});
        table_.freeze_for_others({&agent, 1}, false);
        simulation_.committer().run_after(table_.block_of(agent.row));
    }

    Simulation& simulation_;
    runtime::PopulationRunner& runner_;
    AgentTable& table_;
    std::span<const NamedValue> values_;
    const SpawnOptions& options_;
    std::vector<ItemsAssignment> collections_;
};

std::string_view column_call(Type type) {
    if (type == Type::List) return "list_column";
    return type == Type::Map ? "map_column" : "column";
}

}  // namespace

Result<Agent> Population::spawn(std::span<const NamedValue> values, const SpawnOptions& options) {
    const platform::StandardFloats floats;
    if (!runner_->host().fully_bound()) return runner_->host().check_bound().error();
    return HostSpawn(*simulation_, *runner_, values, options).run();
}

Result<const detail::ColumnView&> runtime::find_column(Population& population, std::string_view name,
                                                       Type type) {
    const AgentTable& table = table_of(population);
    const auto index = table.variables().find(name);
    if (!index) return index.error();
    const Variable& variable = table.program().variables[*index];
    if (variable.role == Role::Param) {
        return error_at(variable.where, fmt::format("'{}' is a param, which has no column; use {}", name,
                                                    variable.collection ? "set_param_items or set_items"
                                                                        : "set_param or set"));
    }
    if (variable.type() == type) return Internals::runner_of(population).handles().view(*index);
    std::string problem =
        fmt::format("'{}' has the type {}, not {}", name, name_of(variable.type()), name_of(type));
    if (variable.collection || is_collection(type))
        problem += fmt::format("; use {}", column_call(variable.type()));
    return error_at(variable.where, std::move(problem));
}

Result<const detail::ColumnView&> runtime::find_collection(Population& population, std::string_view name,
                                                           std::optional<Type> key, Type item) {
    auto view = find_column(population, name, key ? Type::Map : Type::List);
    if (!view) return view;
    const CollectionShape& shape = view->variable->collection->shape;
    const CollectionShape wanted{key, item, shape.capacity};
    if (wanted.has_layout_of(shape)) return view;
    return error_at(view->variable->where,
                    fmt::format("'{}' has the type {}, not {}", name, shape.spell(), wanted.spell()));
}

Result<const detail::ColumnView&> Population::find_column(std::string_view name, Type type) {
    return runtime::find_column(*this, name, type);
}

Result<const detail::ColumnView&> Population::find_collection(std::string_view name, std::optional<Type> key,
                                                              Type item) {
    return runtime::find_collection(*this, name, key, item);
}

Result<Value> Population::get(Agent agent, std::string_view name) const {
    if (!alive(agent)) return stale_handle(runner_->table());
    const auto index = find_value(runner_->table(), name, "get_items");
    if (!index) return index.error();
    return runner_->table().variables().get(*index, agent.row);
}

Result<std::size_t> Population::holders(Agent agent, std::string_view resource) const {
    const AgentTable& table = runner_->table();
    if (!alive(agent)) return stale_handle(table);
    const auto index = table.variables().find(resource);
    if (!index) return index.error();
    const std::optional<std::uint32_t> count = table.program().variables[*index].holders;
    if (!count) return Error(fmt::format("'{}' of '{}' is not a resource", resource, table.program().name));
    return static_cast<std::size_t>(table.storage().values<std::int32_t>(*count)[agent.row]);
}

Result<Items> Population::get_items(Agent agent, std::string_view name) const {
    if (!alive(agent)) return stale_handle(runner_->table());
    const auto index = find_items(runner_->table(), name, "get");
    if (!index) return index.error();
    return runtime::items_of(
        simulation_->context().current(runner_->table().variables().collection(*index, agent.row)));
}

Status Population::set(Agent agent, std::string_view name, Value value) {
    const platform::StandardFloats floats;
    AgentTable& table = runner_->table();
    if (!alive(agent)) return stale_handle(table);
    const auto checked = check_value(table, {name, value}, "set_items");
    if (!checked) return checked.error();
    if (Status set = set_for_agent(*simulation_, table, agent, checked->variable, checked->value); !set)
        return set;
    if (table.program().variables[checked->variable].role != Role::Param) return {};
    for (const auto& observer : simulation_->observers()) observer->param_set(table, agent, {name, value});
    return {};
}

Status Population::set_items(Agent agent, std::string_view name, const Items& items) {
    const platform::StandardFloats floats;
    AgentTable& table = runner_->table();
    if (!alive(agent)) return stale_handle(table);
    const auto checked = check_items(*simulation_, table, name, items, "set");
    if (!checked) return checked.error();
    const Collection contents = checked->contents.collection();
    if (Status set = set_for_agent(*simulation_, table, agent, checked->variable, contents); !set) return set;
    if (table.program().variables[checked->variable].role != Role::Param) return {};
    for (const auto& observer : simulation_->observers())
        observer->param_items_set(table, agent, name, items);
    return {};
}

Status Population::set_param(std::string_view name, Value value) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return Simulation::refuse_while_busy("change a param");
    AgentTable& table = runner_->table();
    const auto index = find_value(table, name, "set_param_items");
    if (!index) return index.error();
    if (Status fine = check_param(table.program().variables[*index]); !fine) return fine;
    if (Status set = table.variables().set_param(*index, value); !set) return set;
    for (const auto& observer : simulation_->observers()) observer->param_set(table, {}, {name, value});
    return {};
}

Status Population::set_param_items(std::string_view name, const Items& items) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return Simulation::refuse_while_busy("change a param");
    AgentTable& table = runner_->table();
    const auto checked = check_items(*simulation_, table, name, items, "set_param");
    if (!checked) return checked.error();
    if (Status fine = check_param(table.program().variables[checked->variable]); !fine) return fine;
    if (Status set = table.variables().set_param(checked->variable, checked->contents.collection()); !set)
        return set;
    for (const auto& observer : simulation_->observers()) observer->param_items_set(table, {}, name, items);
    return {};
}

}  // namespace formic
