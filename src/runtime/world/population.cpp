#include <algorithm>

#include <formic/population.hpp>

#include "runtime/world/internals.hpp"

namespace formic {
namespace {

using runtime::AgentTable;
using runtime::Simulation;
using runtime::stale_handle;
using runtime::StateIndex;

bool has_active_child(const AgentTable& table, StateIndex state, Agent agent) {
    const auto& states = table.program().states;
    for (StateIndex child = state + 1; child < states[state].end; child = states[child].end) {
        if (table.program().contains(child, table.innermost(states[child].region, agent.row))) return true;
    }
    return false;
}

}  // namespace

const Program& Population::program() const {
    return runner_->table().handle();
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

Status Population::set_user_value(Agent agent, std::uint64_t value) {
    AgentTable& table = runner_->table();
    if (!simulation_->is_or_will_be_alive(agent) || runtime::population_of(agent) != table.index())
        return stale_handle(table);
    runtime::HostRequests* later = nullptr;
    if (simulation_->busy()) {
        const auto call = simulation_->host_call();
        if (!call) return call.error();
        // Other threads may be reading the column.
        if (!alive(agent) || (call->thread_safe && simulation_->runs_blocks())) later = &call->requests;
    }
    if (later != nullptr) {
        later->add({.kind = runtime::HostRequest::Kind::SetUserValue, .agent = agent, .user_value = value});
    } else if (Status set = table.set_user_value(agent.row, value); !set) {
        return set;
    }
    for (const auto& observer : simulation_->observers()) observer->user_value_set(agent, value);
    return {};
}

std::uint64_t Population::user_value(Agent agent) const {
    return alive(agent) ? runner_->table().user_value(agent.row) : 0;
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
