#include <fmt/core.h>

#include <formic/population.hpp>

#include "base/diagnostics.hpp"
#include "record/recorder.hpp"
#include "runtime/world/population_runner.hpp"
#include "runtime/world/simulation.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic {
namespace {

namespace act = runtime::act;
using runtime::Assignment;
using runtime::Crowd;
using runtime::Recorder;
using runtime::Simulation;
using runtime::StateIndex;

/// Records an act, if it has succeeded.
template <class Act>
Status noted(const Crowd& crowd, Status outcome, const Act& done) {
    if (Recorder* const recorder = crowd.simulation().recorder(); recorder != nullptr && outcome)
        recorder->note(done);
    return outcome;
}

Error stale_handle(const Crowd& crowd) {
    return Error(fmt::format("the handle is not that of a living '{}'", crowd.program().name));
}

bool has_active_child(const Crowd& crowd, StateIndex state, Agent agent) {
    const auto& states = crowd.program().states;
    for (StateIndex child = state + 1; child < states[state].end; child = states[child].end) {
        if (crowd.program().contains(child, crowd.innermost(states[child].region, agent.row))) return true;
    }
    return false;
}

Result<Assignment> check_assignment(Crowd& crowd, const NamedValue& named) {
    const auto variable = crowd.variables().find(named.name);
    if (!variable) return variable.error();
    const runtime::Variable& declared = crowd.program().variables[*variable];
    const auto value = runtime::accept_value(declared, named.value);
    if (!value) return value.error();
    if (declared.role == Role::Param) {
        if (crowd.simulation().busy()) return Simulation::refuse_while_busy("override a param");
        if (const Status made = crowd.variables().make_per_agent(*variable); !made) return made.error();
    }
    return Assignment{*variable, *value};
}

// The values have been checked.
Result<Agent> spawn_at_commit(Crowd& crowd, std::span<const NamedValue> values) {
    runtime::Committer& committer = crowd.simulation().committer();
    const auto call = crowd.simulation().host_call();
    if (!call) return call.error();
    if (committer.is_spawning_spent())
        return Error("agents have spawned others as they entered too many times over");
    if (crowd.storage().is_full()) return Error("the population is full");
    if (Recorder* const recorder = crowd.simulation().recorder())
        recorder->note(act::Spawn::of(crowd.index(), values));
    // Which row a thread got would depend on the other threads.
    const Agent agent = call->thread_safe ? Agent{} : crowd.promise();
    runtime::HostRequests& requests = call->thread_safe ? call->requests : committer.promised;
    requests.add_spawn(crowd, agent);
    for (const NamedValue& named : values) requests.assign(*check_assignment(crowd, named));
    return agent;
}

// The values have been checked, and there is room.
Agent spawn_now(Crowd& crowd, std::span<const NamedValue> values) {
    const Agent agent = crowd.create();
    for (const NamedValue& named : values) {
        const auto [variable, value] = *check_assignment(crowd, named);
        crowd.variables().set(variable, agent.row, value);
    }
    const Simulation::Busy busy(crowd.simulation());
    crowd.freeze_for_others({&agent, 1}, true);
    crowd.start({&agent, 1});
    crowd.freeze_for_others({&agent, 1}, false);
    crowd.simulation().commit(crowd.block_of(agent.row));
    return agent;
}

}  // namespace

const Program& Population::program() const {
    return crowd_->handle();
}

Result<Agent> Population::spawn(std::span<const NamedValue> values) {
    if (!crowd_->fully_bound()) return crowd_->check_bound().error();
    for (const NamedValue& named : values) {
        if (const auto checked = check_assignment(*crowd_, named); !checked) return checked.error();
    }
    if (crowd_->simulation().busy()) return spawn_at_commit(*crowd_, values);
    if (const Status room = crowd_->make_room(1, true); !room) return room.error();

    Recorder* const recorder = crowd_->simulation().recorder();
    if (recorder == nullptr) return spawn_now(*crowd_, values);
    recorder->begin_alone(*crowd_, {}, act::Spawn::of(crowd_->index(), values));
    const Agent agent = spawn_now(*crowd_, values);
    recorder->end_alone(*crowd_, agent);
    return agent;
}

Result<std::vector<Agent>> Population::create(std::size_t count) {
    if (crowd_->simulation().busy()) return Simulation::refuse_while_busy("create agents");
    auto agents = crowd_->create_waiting(count);
    if (Recorder* const recorder = crowd_->simulation().recorder(); recorder != nullptr && agents)
        recorder->note_creation(*crowd_, *agents);
    return agents;
}

Status Population::despawn(Agent agent) {
    if (!crowd_->simulation().is_or_will_be_alive(agent) || crowd_->simulation().crowd_of(agent) != crowd_)
        return stale_handle(*crowd_);
    if (crowd_->simulation().busy())
        return crowd_->simulation().submit({.kind = runtime::HostRequest::Kind::Despawn, .agent = agent});
    crowd_->simulation().take_completions();
    Recorder* const recorder = crowd_->simulation().recorder();
    if (recorder != nullptr) recorder->begin_alone(*crowd_, agent, act::Despawn{agent});
    const Simulation::Busy busy(crowd_->simulation());
    crowd_->leaving.push_back(agent);
    crowd_->simulation().despawn_leaving();
    crowd_->simulation().commit(crowd_->block_of(agent.row));
    if (recorder != nullptr) recorder->end_alone(*crowd_, agent);
    return {};
}

Status Population::reserve(std::size_t count) {
    if (crowd_->simulation().busy()) return Simulation::refuse_while_busy("reserve rows");
    return crowd_->make_room(count - std::min(count, size()), false);
}

std::size_t Population::size() const {
    return crowd_->storage().living();
}

bool Population::alive(Agent agent) const {
    return crowd_->storage().roster().holds(agent);
}

Agent Population::agent_at(std::size_t row) const {
    return crowd_->storage().agent_at(row);
}

Result<const detail::ColumnView&> runtime::find_column(Population& population, std::string_view name,
                                                       Type type) {
    Crowd& crowd = Crowd::of(population);
    const auto index = crowd.variables().find(name);
    if (!index) return index.error();
    const Variable& variable = crowd.program().variables[*index];
    if (variable.role == Role::Param) {
        return error_at(variable.where,
                        fmt::format("'{}' is a param, which has no column; use set_param or set", name));
    }
    if (variable.type() != type) {
        return error_at(variable.where, fmt::format("'{}' has the type {}, not {}", name,
                                                    name_of(variable.type()), name_of(type)));
    }
    return crowd.front().view(*index);
}

Result<const detail::ColumnView&> Population::find_column(std::string_view name, Type type) {
    return runtime::find_column(*this, name, type);
}

Result<Value> Population::get(Agent agent, std::string_view name) const {
    if (!alive(agent)) return stale_handle(*crowd_);
    const auto variable = crowd_->variables().find(name);
    if (!variable) return variable.error();
    return crowd_->variables().get(*variable, agent.row);
}

Status Population::set(Agent agent, std::string_view name, Value value) {
    if (!alive(agent)) return stale_handle(*crowd_);
    const auto checked = check_assignment(*crowd_, {name, value});
    if (!checked) return checked.error();
    crowd_->variables().set(checked->variable, agent.row, checked->value);
    // The recorder finds the other writes in the columns.
    const runtime::Variable& variable = crowd_->program().variables[checked->variable];
    return variable.role == Role::Param ? noted(*crowd_, {}, act::Override{agent, {variable.name, value}})
                                        : Status();
}

Status Population::set_param(std::string_view name, Value value) {
    if (crowd_->simulation().busy()) return Simulation::refuse_while_busy("change a param");
    const auto index = crowd_->variables().find(name);
    if (!index) return index.error();
    const runtime::Variable& variable = crowd_->program().variables[*index];
    if (variable.role != Role::Param)
        return error_at(variable.where, fmt::format("'{}' is not a param", name));
    return noted(*crowd_, crowd_->variables().set_param(*index, value),
                 act::SetParam{crowd_->index(), {variable.name, value}});
}

Result<StateId> Population::state(std::string_view name) const {
    const auto index = crowd_->program().find_state(name);
    if (!index) return index.error();
    return crowd_->front().id_of(*index);
}

std::string Population::path(StateId state) const {
    return crowd_->program().path(crowd_->front().state_of(state));
}

bool Population::is_in(Agent agent, StateId state) const {
    const runtime::ProgramData& program = crowd_->program();
    const StateIndex index = crowd_->front().state_of(state);
    return alive(agent) &&
           program.contains(index, crowd_->innermost(program.states[index].region, agent.row));
}

std::vector<StateId> Population::active_states(Agent agent) const {
    std::vector<StateId> leaves;
    if (!alive(agent)) return leaves;
    for (std::uint32_t region = 0; region < crowd_->program().workspace.regions; ++region) {
        const StateIndex state = crowd_->innermost(region, agent.row);
        if (state > runtime::root_state && !has_active_child(*crowd_, state, agent))
            leaves.push_back(crowd_->front().id_of(state));
    }
    std::sort(leaves.begin(), leaves.end(), [&](StateId a, StateId b) {
        return crowd_->front().state_of(a) < crowd_->front().state_of(b);
    });
    return leaves;
}

AgentStatus Population::status(Agent agent) const {
    if (!alive(agent)) return AgentStatus::Dead;
    const runtime::Holds holds = crowd_->holds(agent.row);
    if ((holds & runtime::hold::faulted) != 0) return AgentStatus::Faulted;
    if ((holds & runtime::hold::finished) != 0) return AgentStatus::Finished;
    return (holds & runtime::hold::paused) != 0 ? AgentStatus::Paused : AgentStatus::Running;
}

Status Population::set_paused(Agent agent, bool paused) {
    if (crowd_->simulation().busy()) return Simulation::refuse_while_busy("pause an agent");
    return alive(agent)
               ? noted(*crowd_, crowd_->pacing().set_paused(agent.row, paused), act::Pause{agent, paused})
               : stale_handle(*crowd_);
}

Status Population::set_tick_interval(Agent agent, std::uint32_t interval) {
    if (crowd_->simulation().busy()) return Simulation::refuse_while_busy("set a tick interval");
    return alive(agent) ? noted(*crowd_, crowd_->pacing().set_interval(agent.row, interval),
                                act::Pace{agent, interval})
                        : stale_handle(*crowd_);
}

std::size_t Population::count_in(StateId state) const {
    std::size_t count = 0;
    for (const auto& block : crowd_->blocks()) count += block->occupants[crowd_->front().state_of(state)];
    return count;
}

Status Population::bind_function(std::string_view name, detail::HostFunction function, Threading threading) {
    if (crowd_->simulation().busy()) return Simulation::refuse_while_busy("bind");
    return crowd_->bind(name, std::move(function), threading);
}

}  // namespace formic
