#include "scenario/stage.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <memory>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "runtime/program_data.hpp"
#include "runtime/tool_access.hpp"
#include "scenario/numbers.hpp"

namespace formic::scenario {
namespace {

Status located(const Location& where, const Status& status) {
    return status ? status : error_at(where, status.error().diagnostics().front().text);
}

void fill_results(void* closure, const detail::Batch& batch) {
    const Value& result = *static_cast<const Value*>(closure);
    const std::size_t size = bytes_in(result.type());
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        std::memcpy(static_cast<std::byte*>(batch.results) + i * size, result.bits().data(), size);
    }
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

// Scatter has a seed of its own, so that it never repeats the numbers that `random()` gives an agent.
Stage::Stage(const Scenario& scenario, std::uint32_t threads)
    : scenario_(scenario),
      world_({.seed = scenario.seed, .threads = threads}),
      scatter_seed_(~scenario.seed) {}

Status Stage::open() {
    if (Status status = create_agents(); !status) return status;
    if (Status status = give_values(); !status) return status;
    for (const StandIn& stand_in : scenario_.host) {
        if (Status status = bind(stand_in); !status) return status;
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
    detail::HostFunction function{.arguments = stand_in.arguments,
                                  .call = [](void*, const detail::Batch&) {}};
    if (stand_in.result) {
        const Value result = value_of(*stand_in.result);
        function = {stand_in.arguments, result.type(), std::make_shared<Value>(result), fill_results};
    }
    return located(stand_in.name.where, runtime::bind(*populations_[stand_in.behavior], stand_in.name.value,
                                                      std::move(function), Threading::ThreadSafe));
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
    return with_host_hint(world_.tick(scenario_.dt));
}

Status Stage::set(const Selection& who, const Setting& setting) {
    if (std::holds_alternative<Scatter>(setting.value)) {
        const RandomStream next = random_stream(scatter_seed_, {});
        scatter_seed_ = std::uint64_t{next.key} << 32U | next.counter;
    }
    for (const Agent agent : living(who)) {
        const Status status = population(who).set(agent, setting.name.value, value_of(setting.value, agent));
        if (!status) return located(setting.name.where, status);
    }
    return {};
}

Status Stage::set_global(const Setting& setting) {
    return located(setting.name.where, world_.set_global(setting.name.value, value_of(setting.value)));
}

Population& Stage::population(const Selection& who) const {
    return *populations_[scenario_.agents[who.entry].behavior];
}

std::span<const Agent> Stage::agents(const Selection& who) const {
    const std::span<const Agent> all = handles_[who.entry];
    return who.member ? all.subspan(*who.member, 1) : all;
}

std::vector<Agent> Stage::living(const Selection& who) const {
    const std::span<const Agent> all = agents(who);
    std::vector<Agent> found;
    std::copy_if(all.begin(), all.end(), std::back_inserter(found),
                 [&](Agent agent) { return population(who).alive(agent); });
    return found;
}

Value Stage::value_of(const Given& given, Agent agent) const {
    if (const auto* value = std::get_if<Value>(&given)) return *value;
    if (const auto* who = std::get_if<Selection>(&given)) return agents(*who).front();
    return draw(std::get<Scatter>(given), random_stream(scatter_seed_, agent));
}

std::string Stage::name_of(Agent agent) {
    const Population* population = world_.find(agent);
    const auto& entries = entries_by_last_row_[population];
    if (const auto found = entries.lower_bound(agent.row); found != entries.end()) {
        const AgentEntry& entry = scenario_.agents[found->second];
        const std::uint32_t member = agent.row - handles_[found->second].front().row;
        if (!entry.name.empty())
            return entry.is_group ? fmt::format("{}.{}", entry.name, member) : entry.name;
    }
    return fmt::format("{}#{}", population != nullptr ? population->program().name() : "", agent.row);
}

Shown Stage::show(const Value& value) {
    if (const auto flag = value.as<bool>()) return *flag;
    if (const auto symbol = value.as<Symbol>()) return std::string(world_.text(*symbol));
    if (const auto agent = value.as<Agent>()) return *agent == Agent{} ? Shown() : name_of(*agent);
    return parts_of(value);
}

}  // namespace formic::scenario
