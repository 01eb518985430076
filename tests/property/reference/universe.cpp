#include "property/reference/universe.hpp"

#include <stdexcept>
#include <utility>

namespace formic::reference {
namespace {

constexpr std::size_t most_raised_events = 256;

}  // namespace

Species::Positions Species::positions() const {
    Positions all;
    if (!chart.position) return all;
    for (const auto& [row, agent] : agents) all.emplace_back(agent.handle, agent.published[*chart.position]);
    return all;
}

Individual* Universe::find(Agent handle) {
    for (Species& kind : species) {
        const auto found = kind.agents.find(handle.row);
        if (found != kind.agents.end() && found->second.handle == handle) return &found->second;
    }
    return nullptr;
}

std::size_t Universe::population_of(const std::string& behavior) const {
    for (std::size_t population = 0; population < species.size(); ++population) {
        if (species[population].chart.model.name.value == behavior) return population;
    }
    throw std::logic_error("the reference knows no behaviour " + behavior);
}

const Chart& Universe::kind(const std::string& name) const {
    for (const Chart& base : bases) {
        if (base.model.name.value == name) return base;
    }
    return species[population_of(name)].chart;
}

const Chart* Universe::chart_of(const model::TypeName& type) const {
    return type.behavior ? &kind(type.behavior->value) : nullptr;
}

const Chart* Universe::members_chart(const Chart& chart) const {
    return chart_of({Type::Agent, chart.model.members});
}

const Chart* Universe::leader_chart(const Chart& chart) const {
    if (chart.model.leader) return chart_of({Type::Agent, chart.model.leader});
    std::vector<const Chart*> commanders;
    for (const Species& kind : species) {
        if (members_chart(kind.chart) == &chart) commanders.push_back(&kind.chart);
    }
    return commanders.size() == 1 ? commanders[0] : nullptr;
}

void Universe::fault(Individual& agent, std::optional<StateIndex> state, Sight reason) {
    if (std::exchange(agent.faulted, true)) return;
    coverage->saw(reason);
    post(agent,
         Stopped{agent.handle, state ? std::optional(agent.chart->states[*state].path) : std::nullopt});
}

void Universe::raise(Individual& agent, Event event, StateIndex state) {
    if (agent.raised.size() == most_raised_events) return fault(agent, state, "too many raised events");
    agent.raised.push_back(std::move(event));
}

}  // namespace formic::reference
