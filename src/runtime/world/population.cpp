#include <fmt/core.h>

#include <formic/population.hpp>

#include "base/diagnostics.hpp"
#include "base/platform/float_mode.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic {
namespace {

using runtime::AgentTable;
using runtime::Assignment;
using runtime::PopulationRunner;
using runtime::Simulation;
using runtime::StateIndex;

Error stale_handle(const AgentTable& table) {
    return Error(fmt::format("the handle is not that of a living '{}'", table.program().name));
}

bool has_active_child(const AgentTable& table, StateIndex state, Agent agent) {
    const auto& states = table.program().states;
    for (StateIndex child = state + 1; child < states[state].end; child = states[child].end) {
        if (table.program().contains(child, table.innermost(states[child].region, agent.row))) return true;
    }
    return false;
}

Result<Assignment> check_assignment(AgentTable& table, const NamedValue& named, bool busy) {
    const auto variable = table.variables().find(named.name);
    if (!variable) return variable.error();
    const runtime::Variable& declared = table.program().variables[*variable];
    const auto value = runtime::accept_value(declared, named.value);
    if (!value) return value.error();
    if (declared.role == Role::Param) {
        if (busy) return Simulation::refuse_while_busy("override a param");
        if (const Status made = table.variables().make_per_agent(*variable); !made) return made.error();
    }
    return Assignment{*variable, *value};
}

// The values have been checked.
Result<Agent> spawn_at_commit(Simulation& simulation, AgentTable& table, std::span<const NamedValue> values) {
    runtime::Committer& committer = simulation.committer();
    const auto call = simulation.host_call();
    if (!call) return call.error();
    if (committer.is_spawning_spent())
        return Error("agents have spawned others as they entered too many times over");
    if (table.storage().is_full()) return Error("the population is full");
    for (const auto& observer : simulation.observers()) observer->spawn_requested(table, values);

    // Which row a thread got would depend on the other threads.
    const Agent agent = call->thread_safe ? Agent{} : table.storage().promise();
    runtime::HostRequests& requests = call->thread_safe ? call->requests : committer.promised;
    requests.add_spawn(table.index(), agent);
    for (const NamedValue& named : values) requests.assign(*check_assignment(table, named, true));
    return agent;
}

// The values have been checked, and there is room.
Agent spawn_now(Simulation& simulation, PopulationRunner& runner, std::span<const NamedValue> values) {
    AgentTable& table = runner.table();
    const Agent agent = table.create();
    for (const NamedValue& named : values) {
        const Assignment checked = *check_assignment(table, named, false);
        table.variables().set(checked.variable, agent.row, checked.value);
    }
    const Simulation::Busy busy(simulation);
    runner.initialize({&agent, 1});
    table.freeze_for_others({&agent, 1}, true);
    runner.start({&agent, 1});
    table.freeze_for_others({&agent, 1}, false);
    simulation.committer().run_after(table.block_of(agent.row));
    return agent;
}

}  // namespace

const Program& Population::program() const {
    return runner_->table().handle();
}

Result<Agent> Population::spawn(std::span<const NamedValue> values) {
    const platform::StandardFloats floats;
    AgentTable& table = runner_->table();
    if (!runner_->host().fully_bound()) return runner_->host().check_bound().error();
    for (const NamedValue& named : values) {
        if (const auto checked = check_assignment(table, named, simulation_->busy()); !checked)
            return checked.error();
    }
    if (simulation_->busy()) return spawn_at_commit(*simulation_, table, values);
    if (const Status room = runner_->make_room(1, true); !room) return room.error();

    for (const auto& observer : simulation_->observers()) observer->spawn_begins(table, values);
    const Agent agent = spawn_now(*simulation_, *runner_, values);
    for (const auto& observer : simulation_->observers()) observer->spawn_or_despawn_ends(table, agent);
    return agent;
}

Result<std::vector<Agent>> Population::create(std::size_t count) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("create agents");
    auto agents = runner_->create_waiting(count);
    if (!agents) return agents;
    for (const auto& observer : simulation_->observers()) observer->agents_created(runner_->table(), *agents);
    return agents;
}

Status Population::despawn(Agent agent) {
    const AgentTable& table = runner_->table();
    if (!simulation_->is_or_will_be_alive(agent) || runtime::population_of(agent) != table.index())
        return stale_handle(table);
    if (simulation_->busy())
        return simulation_->submit({.kind = runtime::HostRequest::Kind::Despawn, .agent = agent});
    simulation_->take_completions();
    for (const auto& observer : simulation_->observers()) observer->despawn_begins(table, agent);
    const Simulation::Busy busy(*simulation_);
    runner_->leaving.push_back(agent);
    simulation_->committer().despawn_leaving();
    simulation_->committer().run_after(table.block_of(agent.row));
    for (const auto& observer : simulation_->observers()) observer->spawn_or_despawn_ends(table, agent);
    return {};
}

Status Population::restart(Agent agent) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("restart an agent");
    AgentTable& table = runner_->table();
    if (!alive(agent)) return stale_handle(table);
    if (Status bound = runner_->host().check_bound(); !bound) return bound;
    simulation_->take_completions();
    for (const auto& observer : simulation_->observers()) observer->restart_begins(table, agent);
    const Simulation::Busy busy(*simulation_);
    table.freeze_for_others({&agent, 1}, true);
    if (status(agent) == AgentStatus::Faulted) simulation_->post_office().end_fault(agent);
    runner_->restart(agent);
    table.freeze_for_others({&agent, 1}, false);
    simulation_->committer().run_after(table.block_of(agent.row));
    for (const auto& observer : simulation_->observers()) observer->spawn_or_despawn_ends(table, agent);
    return {};
}

Status Population::reserve(std::size_t count) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("reserve rows");
    return runner_->make_room(count - std::min(count, size()), false);
}

std::size_t Population::size() const {
    return runner_->table().storage().living();
}

bool Population::alive(Agent agent) const {
    return runner_->table().storage().roster().holds(agent);
}

Agent Population::agent_at(std::size_t row) const {
    return runner_->table().storage().agent_at(row);
}

Result<const detail::ColumnView&> runtime::find_column(Population& population, std::string_view name,
                                                       Type type) {
    const AgentTable& table = table_of(population);
    const auto index = table.variables().find(name);
    if (!index) return index.error();
    const Variable& variable = table.program().variables[*index];
    if (variable.role == Role::Param) {
        return error_at(variable.where,
                        fmt::format("'{}' is a param, which has no column; use set_param or set", name));
    }
    if (variable.type() != type) {
        return error_at(variable.where, fmt::format("'{}' has the type {}, not {}", name,
                                                    name_of(variable.type()), name_of(type)));
    }
    return Internals::runner_of(population).handles().view(*index);
}

Result<const detail::ColumnView&> Population::find_column(std::string_view name, Type type) {
    return runtime::find_column(*this, name, type);
}

Result<Value> Population::get(Agent agent, std::string_view name) const {
    if (!alive(agent)) return stale_handle(runner_->table());
    const auto variable = runner_->table().variables().find(name);
    if (!variable) return variable.error();
    return runner_->table().variables().get(*variable, agent.row);
}

Status Population::set(Agent agent, std::string_view name, Value value) {
    const platform::StandardFloats floats;
    if (!alive(agent)) return stale_handle(runner_->table());
    const auto checked = check_assignment(runner_->table(), {name, value}, simulation_->busy());
    if (!checked) return checked.error();
    runner_->table().variables().set(checked->variable, agent.row, checked->value);
    // Observers find the other writes in the columns.
    if (runner_->program().variables[checked->variable].role != Role::Param) return {};
    for (const auto& observer : simulation_->observers())
        observer->param_set(runner_->table(), agent, {name, value});
    return {};
}

Status Population::set_param(std::string_view name, Value value) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return Simulation::refuse_while_busy("change a param");
    const auto index = runner_->table().variables().find(name);
    if (!index) return index.error();
    const runtime::Variable& variable = runner_->program().variables[*index];
    if (variable.role != Role::Param)
        return error_at(variable.where, fmt::format("'{}' is not a param", name));
    if (Status set = runner_->table().variables().set_param(*index, value); !set) return set;
    for (const auto& observer : simulation_->observers())
        observer->param_set(runner_->table(), {}, {name, value});
    return {};
}

Result<StateId> Population::state(std::string_view name) const {
    const auto index = runner_->program().find_state(name);
    if (!index) return index.error();
    return runner_->handles().id_of(*index);
}

std::string Population::path(StateId state) const {
    return runner_->program().path(runner_->handles().state_of(state));
}

bool Population::is_in(Agent agent, StateId state) const {
    const runtime::ProgramData& program = runner_->program();
    const StateIndex index = runner_->handles().state_of(state);
    return alive(agent) &&
           program.contains(index, runner_->table().innermost(program.states[index].region, agent.row));
}

std::vector<StateId> Population::active_states(Agent agent) const {
    std::vector<StateId> leaves;
    if (!alive(agent)) return leaves;
    for (std::uint32_t region = 0; region < runner_->program().workspace.regions; ++region) {
        const StateIndex state = runner_->table().innermost(region, agent.row);
        if (state > runtime::root_state && !has_active_child(runner_->table(), state, agent))
            leaves.push_back(runner_->handles().id_of(state));
    }
    std::sort(leaves.begin(), leaves.end(), [&](StateId a, StateId b) {
        return runner_->handles().state_of(a) < runner_->handles().state_of(b);
    });
    return leaves;
}

AgentStatus Population::status(Agent agent) const {
    if (!alive(agent)) return AgentStatus::Dead;
    const runtime::Holds holds = runner_->table().holds(agent.row);
    if ((holds & runtime::hold::faulted) != 0) return AgentStatus::Faulted;
    if ((holds & runtime::hold::finished) != 0) return AgentStatus::Finished;
    return (holds & runtime::hold::paused) != 0 ? AgentStatus::Paused : AgentStatus::Running;
}

Status Population::set_paused(Agent agent, bool paused) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("pause an agent");
    if (!alive(agent)) return stale_handle(runner_->table());
    if (Status set = runner_->table().pacing().set_paused(agent.row, paused); !set) return set;
    for (const auto& observer : simulation_->observers()) observer->pause_set(agent, paused);
    return {};
}

Status Population::set_tick_interval(Agent agent, std::uint32_t interval) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("set a tick interval");
    if (!alive(agent)) return stale_handle(runner_->table());
    if (Status set = runner_->table().pacing().set_interval(agent.row, interval); !set) return set;
    for (const auto& observer : simulation_->observers()) observer->interval_set(agent, interval);
    return {};
}

std::size_t Population::count_in(StateId state) const {
    std::size_t count = 0;
    for (const auto& block : runner_->table().blocks())
        count += block->occupants[runner_->handles().state_of(state)];
    return count;
}

Status Population::bind_function(std::string_view name, detail::HostFunction function, Threading threading) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("bind");
    return simulation_->bind(*runner_, name, {std::move(function), threading});
}

}  // namespace formic
