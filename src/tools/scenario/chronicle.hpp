// Passes what the world reports on to a listener, and remembers as much of it as expectations ask about.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <formic/world.hpp>

#include "tools/scenario/namebook.hpp"
#include "tools/scenario/report.hpp"
#include "tools/scenario/scenario.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::scenario {

/// Tells of dropped messages, transitions, logs and emissions.
void narrate(World& world, const Namebook& names, Listener& listener);
FaultReport report_fault(World& world, const Namebook& names, const Fault& fault);

class Chronicle {
public:
    Chronicle(const Scenario& scenario, Stage& stage, Listener& listener);

    /// Call it once for each new set of lists that the world has.
    void read_reports();

    /// How many of the events that this step of the scenario is about have been emitted.
    [[nodiscard]] std::size_t emissions(const Expectation& step) const { return emissions_.at(&step); }
    /// The message, or null.
    [[nodiscard]] const std::string* fault_of(Agent agent) const;
    [[nodiscard]] std::size_t unexpected_faults() const { return unexpected_faults_; }

private:
    void note(const Emission& emission);
    void note(const Fault& fault);
    bool matches(const Emission& emission, const Expectation& step);

    Stage& stage_;
    Listener& listener_;
    std::map<const Expectation*, std::size_t> emissions_;
    std::vector<const AgentRef*> expected_to_fault_;
    std::map<std::pair<const Population*, std::uint32_t>, std::string> faults_;  // The latest, by first row.
    std::size_t unexpected_faults_ = 0;
};

}  // namespace formic::scenario
