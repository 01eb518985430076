#include "tools/scenario/chronicle.hpp"

#include <algorithm>

#include "tools/scenario/narrate.hpp"

namespace formic::scenario {
namespace {

using Kind = Expectation::Kind;

bool expects_fault(const Expectation& step) {
    return step.kind == Kind::Fault ||
           (step.kind == Kind::Status && step.subject.value == name_of(AgentStatus::Faulted));
}

}  // namespace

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
    const auto found = faults_.find({population, agent.row});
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
    report.expected = std::any_of(expected_to_fault_.begin(), expected_to_fault_.end(),
                                  [&](const Selection* who) { return stage_.includes(*who, fault.agent); });
    report.earlier = unexpected_faults_;
    listener_.faulted(report);
    faults_[{world.find(fault.agent), fault.agent.row}] = report.diagnostic.text;
    if (!report.expected) ++unexpected_faults_;
}

bool Chronicle::matches(const Emission& emission, const Expectation& step) {
    if (emission.event != step.subject.value || !stage_.includes(step.who, emission.agent)) return false;
    return std::all_of(step.data.begin(), step.data.end(), [&](const WantedField& wanted) {
        return std::any_of(emission.fields.begin(), emission.fields.end(), [&](const NamedValue& field) {
            return field.name == wanted.name && stage_.satisfies(field.value, wanted.wanted);
        });
    });
}

}  // namespace formic::scenario
