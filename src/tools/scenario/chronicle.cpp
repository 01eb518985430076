#include "tools/scenario/chronicle.hpp"

#include <algorithm>

namespace formic::scenario {
namespace {

using Kind = Expectation::Kind;

bool expects_fault(const Expectation& step) {
    return step.kind == Kind::Fault ||
           (step.kind == Kind::Status && step.subject.value == name_of(AgentStatus::Faulted));
}

// The world starts with the agent's row and its state. A scenario has a better name for the agent.
Diagnostic without_preamble(Diagnostic fault, const std::string& state) {
    const std::string end = state.empty() ? " has faulted: " : " has faulted in '" + state + "': ";
    if (const std::size_t at = fault.text.find(end); at != std::string::npos)
        fault.text.erase(0, at + end.size());
    return fault;
}

}  // namespace

void narrate(World& world, const Namebook& names, Listener& listener) {
    for (const DroppedMessage& message : world.dropped()) {
        listener.dropped({message.event, names.show(world, message.sender),
                          names.show(world, message.receiver), message.time, message.reason});
    }
    for (const TraceEntry& entry : world.trace()) {
        const Population& population = *world.find(entry.agent);
        listener.moved({names.name_of(world, entry.agent), population.path(entry.from),
                        population.path(entry.to), entry.time, entry.cause});
    }
    for (const LogLine& line : world.logged())
        listener.logged({names.name_of(world, line.agent), line.time, line.text});
    for (const Emission& emission : world.emitted()) {
        EmissionReport report{names.name_of(world, emission.agent), world.time(), emission.event};
        for (const NamedValue& field : emission.fields)
            report.data.push_back({std::string(field.name), names.show(world, field.value)});
        listener.emitted(report);
    }
}

FaultReport report_fault(World& world, const Namebook& names, const Fault& fault) {
    const std::string state = world.find(fault.agent)->path(fault.state);
    return {names.name_of(world, fault.agent), state, world.ticks(), world.time(),
            without_preamble(fault.diagnostic, state)};
}

Chronicle::Chronicle(const Scenario& scenario, Stage& stage, Listener& listener)
    : stage_(stage), listener_(listener) {
    for (const Step& step : scenario.steps) {
        const auto* expectation = std::get_if<Expectation>(&step);
        if (expectation == nullptr) continue;
        if (expectation->kind == Kind::Emitted) emissions_[expectation] = 0;
        if (expects_fault(*expectation)) expected_to_fault_.push_back(&expectation->who);
    }
}

void Chronicle::read_reports() {
    World& world = stage_.world();
    narrate(world, stage_.names(), listener_);
    for (const Emission& emission : world.emitted()) note(emission);
    for (const Fault& fault : world.faults()) note(fault);
}

const std::string* Chronicle::fault_of(Agent agent) const {
    const Population* population = stage_.world().find(agent);
    if (population->status(agent) != AgentStatus::Faulted) return nullptr;
    const auto found = faults_.find({population, stage_.names().moves().first(agent).row});
    return found != faults_.end() ? &found->second : nullptr;
}

void Chronicle::note(const Emission& emission) {
    for (auto& [step, count] : emissions_) {
        if (matches(emission, *step)) ++count;
    }
}

void Chronicle::note(const Fault& fault) {
    World& world = stage_.world();
    FaultReport report = report_fault(world, stage_.names(), fault);
    report.expected = std::ranges::any_of(
        expected_to_fault_, [&](const AgentRef* who) { return stage_.includes(*who, fault.agent); });
    report.earlier = unexpected_faults_;
    listener_.faulted(report);
    faults_[{world.find(fault.agent), stage_.names().moves().first(fault.agent).row}] =
        report.diagnostic.text;
    if (!report.expected) ++unexpected_faults_;
}

bool Chronicle::matches(const Emission& emission, const Expectation& step) {
    if (emission.event != step.subject.value || !stage_.includes(step.who, emission.agent)) return false;
    return std::ranges::all_of(step.data, [&](const WantedField& wanted) {
        return std::ranges::any_of(emission.fields, [&](const NamedValue& field) {
            return field.name == wanted.name && stage_.satisfies(field.value, wanted.wanted);
        });
    });
}

}  // namespace formic::scenario
