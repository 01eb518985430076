#include "property/lockstep.hpp"

#include <algorithm>
#include <cmath>

#include "property/comparison.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

reference::Host logging_host(std::vector<CallLog>& logs) {
    return [&logs](const reference::Individual& caller, const model::HostFunction& function,
                   std::span<const Value> arguments) {
        CallLog& log = logs[caller.chart->model.name.value == behavior_names[0] ? 0 : 1];
        const auto result = function.result ? std::optional(function.result->type) : std::nullopt;
        return log.call(caller.handle, Symbol(function.name.value), arguments, result);
    };
}

}  // namespace

Lockstep::Lockstep(std::uint64_t seed, std::span<const formats::LoadedBehavior> behaviors,
                   std::span<const Setup> setups, std::span<const std::size_t> most_rows, std::size_t stride,
                   Evidence& evidence)
    : logs_(most_rows.begin(), most_rows.end()),
      reference_(seed, logging_host(logs_), evidence),
      rows_(behaviors.size()),
      stride_(stride),
      evidence_(evidence) {
    for (const Setup& setup : setups) engines_.emplace_back(setup, seed, behaviors, most_rows);
    for (const formats::LoadedBehavior& behavior : behaviors) reference_.add(behavior.model);
}

template <class Call>
auto Lockstep::on_all_engines(Call call) {
    auto handles = call(engines_.front());
    for (std::size_t i = 1; i < engines_.size(); ++i) {
        if (call(engines_[i]) != handles)
            throw Difference(engines_[i].setup.describe() + ": the handles differ");
    }
    return handles;
}

std::vector<Agent> Lockstep::create(std::size_t population, std::size_t count) {
    auto agents =
        on_all_engines([&](Engine& engine) { return *engine.populations[population]->create(count); });
    for (const Agent agent : agents) note_created(population, agent);
    return agents;
}

Agent Lockstep::spawn(std::size_t population, std::span<const NamedValue> values) {
    const Agent agent =
        on_all_engines([&](Engine& engine) { return *engine.populations[population]->spawn(values); });
    note_created(population, agent);
    if (!follows(agent)) return agent;
    for (const auto& [name, value] : values) reference_.set(population, agent, std::string(name), value);
    reference_.start(population, agent);
    return agent;
}

void Lockstep::note_created(std::size_t population, Agent agent) {
    if (agent.row < rows_[population]) ++evidence_.rows_reused;
    rows_[population] = std::max<std::size_t>(rows_[population], agent.row + 1);
    if (follows(agent)) reference_.create(population, agent);
}

void Lockstep::despawn(std::size_t population, Agent agent) {
    for (Engine& engine : engines_) *engine.populations[population]->despawn(agent);
    if (follows(agent)) reference_.despawn(population, agent);
}

void Lockstep::start() {
    for (Engine& engine : engines_) *engine.world.start();
    reference_.start();
}

void Lockstep::tick(double dt) {
    for (Engine& engine : engines_) *engine.world.tick(dt);
    reference_.tick(dt);

    for (const Engine& engine : engines_) check(engine);
    gather_evidence();
    for (Engine& engine : engines_) {
        for (CallLog& log : engine.logs) log.clear();
    }
    for (CallLog& log : logs_) log.clear();
}

// The reference tells more about a difference than a hash does, but takes longer.
void Lockstep::check(const Engine& engine) const {
    const Engine& first = engines_.front();
    try {
        if (&engine == &first || engine.world.hash() != first.world.hash())
            compare(engine, reference_.universe(), logs_);
        if (&engine != &first) compare(engine, first);
    } catch (const Difference& difference) {
        throw Difference(engine.setup.describe() + ": " + difference.what());
    }
}

void Lockstep::gather_evidence() {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const reference::Species& species = reference_.universe().species[i];
        const std::size_t leaves = check_counts(*engines_.front().populations[i], species.chart, rows_[i]);
        evidence_.most_occupied_leaves = std::max(evidence_.most_occupied_leaves, leaves);
        evidence_.agent_ticks += species.agents.size();
        for (const auto& [row, agent] : species.agents) {
            for (std::size_t index = 0; index < agent.values.size(); ++index) {
                const auto number = agent.values[index].as<float>();
                if (!number || species.chart.model.variables[index].role != Role::Var) continue;
                ++(std::isfinite(*number) ? evidence_.finite_floats : evidence_.other_floats);
            }
        }
    }
}

void Lockstep::set(std::size_t population, Agent agent, const NamedValue& value) {
    for (Engine& engine : engines_) *engine.populations[population]->set(agent, value.name, value.value);
    if (follows(agent)) reference_.set(population, agent, std::string(value.name), value.value);
}

void Lockstep::write_input(std::size_t population, std::string_view name, std::span<const Value> values) {
    for (Engine& engine : engines_) write_column(*engine.populations[population], name, values);
    for (const auto& [row, agent] : reference_.universe().species[population].agents) {
        reference_.set(population, agent.handle, std::string(name), values[row]);
    }
}

void Lockstep::set_param(std::size_t population, const NamedValue& value) {
    for (Engine& engine : engines_) *engine.populations[population]->set_param(value.name, value.value);
    reference_.set_param(population, std::string(value.name), value.value);
}

void Lockstep::set_global(const NamedValue& value) {
    for (Engine& engine : engines_) *engine.world.set_global(value.name, value.value);
    reference_.set_global(std::string(value.name), value.value);
}

bool Lockstep::follows(Agent agent) const {
    constexpr std::uint32_t block_rows = 16'384;
    constexpr std::uint32_t margin = 40;
    return agent.row % stride_ == 0 || (agent.row + margin) % block_rows < 2 * margin;
}

Agent Lockstep::agent_at(std::size_t population, std::size_t row) const {
    return engines_.front().populations[population]->agent_at(row);
}

}  // namespace formic::property
