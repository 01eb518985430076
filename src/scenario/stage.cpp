#include "scenario/stage.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "runtime/program_data.hpp"
#include "scenario/numbers.hpp"

namespace formic::scenario {
namespace {

Status located(const Location& where, const Status& status) {
    return status ? status : error_at(where, status.error().diagnostics().front().text);
}

// The runtime reports an unbound function at its declaration.
bool is_about_host_function(const Diagnostic& diagnostic, const Program& program) {
    const auto& functions = runtime::ProgramData::of(program).host;
    return std::any_of(functions.begin(), functions.end(), [&](const runtime::HostDeclaration& function) {
        const Diagnostic place = function.where.diagnose({});
        return place.line == diagnostic.line && place.file == diagnostic.file;
    });
}

}  // namespace

std::vector<Agent> living_agents(const Population& population) {
    std::vector<Agent> agents;
    for (std::size_t row = 0; agents.size() < population.size(); ++row) {
        if (const Agent agent = population.agent_at(row); agent != Agent{}) agents.push_back(agent);
    }
    return agents;
}

// Scatter has a seed of its own, so that it never repeats the numbers that `random()` gives an agent.
Stage::Stage(const Scenario& scenario, std::uint32_t threads)
    : scenario_(scenario),
      stand_ins_(scenario),
      world_({.seed = scenario.seed, .threads = threads}),
      scatter_seed_(~scenario.seed) {}

Status Stage::open() {
    if (Status status = create_agents(); !status) return status;
    if (Status status = give_values(); !status) return status;
    for (const StandIn& stand_in : scenario_.host) {
        if (Status status = bind(stand_in); !status) return status;
    }
    for (const Join& squad : scenario_.squads) {
        if (Status status = join(squad); !status) return status;
    }
    return with_host_hint(world_.start());
}

Status Stage::create_agents() {
    for (const Program& program : scenario_.behaviors) {
        const auto population = world_.add(program);
        if (!population) return population.error();
        populations_.push_back(&*population);
    }
    for (const AgentEntry& entry : scenario_.agents) {
        Population* population = populations_[entry.behavior];
        auto agents = population->create(entry.count);
        if (!agents) return located(entry.where, agents.error());
        if (entry.count > 0) entries_by_last_row_[population][agents->back().row] = handles_.size();
        handles_.push_back(std::move(*agents));
    }
    return {};
}

Status Stage::give_values() {
    for (const std::string& text : scenario_.symbols) {
        if (const auto symbol = world_.symbol(text); !symbol) return symbol.error();
    }
    for (const Setting& setting : scenario_.globals) {
        if (Status status = set_global(setting); !status) return status;
    }
    for (std::size_t entry = 0; entry < scenario_.agents.size(); ++entry) {
        for (const Setting& setting : scenario_.agents[entry].settings) {
            if (Status status = set({.entry = entry}, setting); !status) return status;
        }
    }
    return {};
}

Status Stage::bind(const StandIn& stand_in) {
    const auto result = stand_in.result ? std::optional(value_of(*stand_in.result)) : std::nullopt;
    return located(stand_in.name.where, stand_ins_.set(*populations_[stand_in.behavior], stand_in, result));
}

Status Stage::with_host_hint(const Status& status) const {
    if (status) return status;
    std::vector<Diagnostic> diagnostics;
    for (Diagnostic diagnostic : status.error().diagnostics()) {
        const auto declares = [&](const Program& program) {
            return is_about_host_function(diagnostic, program);
        };
        if (std::any_of(scenario_.behaviors.begin(), scenario_.behaviors.end(), declares)) {
            diagnostic.text += "; a scenario can stand in for it under 'host'";
        }
        diagnostics.push_back(std::move(diagnostic));
    }
    return Error(std::move(diagnostics));
}

Status Stage::tick() {
    const std::uint64_t before = world_.ticks();
    const Status status = world_.tick(scenario_.dt);
    return world_.ticks() > before ? Status() : with_host_hint(status);
}

std::uint64_t Stage::next_scatter_seed() {
    const RandomStream next = random_stream(scatter_seed_, {});
    return scatter_seed_ = std::uint64_t{next.key} << 32U | next.counter;
}

Status Stage::set(const Selection& who, const Setting& setting) {
    if (std::holds_alternative<Scatter>(setting.value)) next_scatter_seed();
    for (const Agent agent : living(who)) {
        const Status status = population(who).set(agent, setting.name.value, value_of(setting.value, agent));
        if (!status) return located(setting.name.where, status);
    }
    return {};
}

Status Stage::set_global(const Setting& setting) {
    if (std::holds_alternative<Scatter>(setting.value)) next_scatter_seed();
    return located(setting.name.where, world_.set_global(setting.name.value, value_of(setting.value)));
}

Status Stage::send(const Send& message) {
    Population& receivers = population(message.to);
    const auto event = receivers.event(message.event.value);
    if (!event) return located(message.event.where, event.error());
    const SendOptions options{*value_of(message.sender).as<Agent>(), message.delay};
    std::vector<NamedValue> data;
    std::vector<std::pair<std::size_t, std::uint64_t>> scattered;  // Fields, each with a seed of its own.
    for (const Setting& field : message.data) {
        if (std::holds_alternative<Scatter>(field.value))
            scattered.emplace_back(data.size(), next_scatter_seed());
        data.push_back({field.name.value, value_of(field.value)});
    }
    // One that is named is sent to even if it is dead, so that the trace shows the loss.
    for (const Agent agent : message.to.member ? agents(message.to) : living(message.to)) {
        for (const auto& [field, seed] : scattered) {
            data[field].value =
                draw(std::get<Scatter>(message.data[field].value), random_stream(seed, agent));
        }
        const Status status = receivers.send(agent, *event, data, options);
        if (!status) return located(message.event.where, status);
    }
    return {};
}

Status Stage::join(const Join& step) {
    for (const Agent leader : living(step.leader)) {
        for (const Agent member : living(step.who)) {
            if (const Status status = world_.join(member, leader); !status)
                return located(step.leader.name.where, status);
        }
    }
    return {};
}

Population& Stage::population(const Selection& who) const {
    return *populations_[scenario_.agents[who.entry].behavior];
}

std::vector<Agent> Stage::agents(const Selection& who) const {
    if (who.member) return {handles_[who.entry][*who.member]};
    return scenario_.agents[who.entry].is_population ? living_agents(population(who)) : handles_[who.entry];
}

std::vector<Agent> Stage::living(const Selection& who) const {
    std::vector<Agent> found = agents(who);
    std::erase_if(found, [&](Agent agent) { return !population(who).alive(agent); });
    return found;
}

bool Stage::includes(const Selection& who, Agent agent) {
    if (scenario_.agents[who.entry].is_population) return world_.find(agent) == &population(who);
    const std::optional<Place> place = place_of(agent);
    return place && place->entry == who.entry && who.member.value_or(place->member) == place->member;
}

StandIns::Tally Stage::tally(const Selection& who, const std::string& function) {
    return stand_ins_.tally(scenario_.agents[who.entry].behavior, function,
                            [&](Agent agent) { return includes(who, agent); });
}

Value Stage::value_of(const Given& given, Agent agent) const {
    if (const auto* value = std::get_if<Value>(&given)) return *value;
    if (const auto* who = std::get_if<Selection>(&given)) return handles_[who->entry][*who->member];
    return draw(std::get<Scatter>(given), random_stream(scatter_seed_, agent));
}

bool Stage::satisfies(const Value& value, const Wanted& wanted) const {
    if (const auto* range = std::get_if<Range>(&wanted)) return contains(*range, parts_of(value));
    return value == value_of(std::get<Given>(wanted));
}

std::optional<Stage::Place> Stage::place_of(Agent agent) {
    const auto& entries = entries_by_last_row_[world_.find(agent)];
    const auto found = entries.lower_bound(agent.row);
    if (found == entries.end()) return std::nullopt;
    const std::vector<Agent>& handles = handles_[found->second];
    const std::size_t member = agent.row - handles.front().row;
    if (handles[member] != agent) return std::nullopt;  // It was spawned into a row that had been freed.
    return Place{found->second, member};
}

std::string Stage::name_of(Agent agent) {
    if (const std::optional<Place> place = place_of(agent)) {
        const AgentEntry& entry = scenario_.agents[place->entry];
        if (!entry.name.empty())
            return entry.is_group ? fmt::format("{}.{}", entry.name, place->member) : entry.name;
    }
    const Population* population = world_.find(agent);
    return fmt::format("{}#{}", population != nullptr ? population->program().name() : "", agent.row);
}

Shown Stage::show(const Value& value) {
    if (const auto flag = value.as<bool>()) return *flag;
    if (const auto symbol = value.as<Symbol>()) return std::string(world_.text(*symbol));
    if (const auto agent = value.as<Agent>()) return *agent == Agent{} ? Shown() : name_of(*agent);
    return parts_of(value);
}

}  // namespace formic::scenario
