#include "tools/scenario/narrate.hpp"

namespace formic::scenario {
namespace {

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

}  // namespace formic::scenario
