// What the findings claim of random behaviours is compared with what their agents do.
#include <cstdlib>
#include <limits>
#include <map>
#include <set>

#include "check/chart_writer.hpp"
#include "check/findings.hpp"
#include "program/program_data.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;

std::uint64_t charts_to_try() {
    const char* const wanted = std::getenv("FORMIC_SEEDS");
    return wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 200;
}

/// Agents of one behaviour, with a host that does anything that is allowed.
struct Playground {
    Playground(const Program& chart, std::uint64_t seed) : population(*world.add(chart)), dice(seed) {
        agents = *population.create(6);
        static_cast<void>(world.start());
        watch();
    }

    void play(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (const Agent agent : agents) meddle(agent);
            static_cast<void>(world.tick(dice.one_of({0.125, 0.125, 0.125, 1.0})));  // Many agents fault.
            watch();
        }
    }

    void meddle(Agent agent) {
        const auto set = [&](std::string_view name, Value value) {
            if (dice.chance(0.3)) *population.set(agent, name, value);
        };
        set("x", static_cast<float>(dice.below(9)) / 2);
        set("u", dice.one_of({0.0F, 1.0F, std::numeric_limits<float>::quiet_NaN()}));
        set("b", dice.chance(0.5));
        set("n", static_cast<int>(dice.below(3)));
        if (population.get(agent, "m")) {
            set("m", Symbol(dice.one_of({"calm", "angry"})));
            if (dice.chance(0.2))
                *population.set_items(
                    agent, "xs", {{}, std::vector<Value>(dice.below(3), static_cast<int>(dice.below(3)))});
        }
        // An agent that has stopped takes no messages.
        if (dice.chance(0.2))
            static_cast<void>(
                population.send(agent, *population.event("e"), {{"k", static_cast<int>(dice.below(2))}}));
        if (dice.chance(0.2)) static_cast<void>(population.send(agent, *population.event("f")));
    }

    void watch() {
        for (const Emission& emission : world.emitted())
            lines_seen.insert(*emission.fields[0].value.as<int>());
    }

    [[nodiscard]] bool has_emitted(Agent agent, std::uint32_t line) const {
        return std::ranges::any_of(world.emitted(), [&](const Emission& emission) {
            return emission.agent == agent && emission.fields[0].value == Value(static_cast<int>(line));
        });
    }

    /// Those that are running, and are in the state.
    [[nodiscard]] std::vector<Agent> agents_in(const std::string& state) const {
        std::vector<Agent> found = agents;
        std::erase_if(found, [&](Agent agent) {
            return population.status(agent) != AgentStatus::Running ||
                   (!state.empty() && !population.is_in(agent, *population.state(state)));
        });
        return found;
    }

    World world;
    Population& population;
    property::Dice dice;
    std::vector<Agent> agents;
    std::set<std::uint32_t> lines_seen;
};

void expect_no_false_never(ChartWriter::Extras extras) {
    std::map<FindingKind, int> tested;
    for (std::uint64_t seed = 1; seed <= charts_to_try(); ++seed) {
        const std::string text = ChartWriter(seed, false, extras).text();
        const Result<Program> chart = load_text({"chart.yaml", text});
        if (!chart) continue;
        Playground playground(*chart, seed);
        playground.play(15);
        const std::vector<Finding> findings = *analysis::check({&*chart, 1});
        std::vector<std::pair<const Finding*, Agent>> stuck;
        for (const Finding& finding : findings) {
            for (const Agent agent :
                 finding.kind == DeadEnd ? playground.agents_in(finding.paths[0]) : std::vector<Agent>())
                stuck.emplace_back(&finding, agent);
        }
        playground.play(15);
        for (const auto& [finding, agent] : stuck) {
            ++tested[DeadEnd];
            ASSERT_TRUE(playground.population.is_in(agent, *playground.population.state(finding->paths[0])))
                << finding->text << '\n'
                << text;
        }
        for (const Finding& finding : findings) {
            if (finding.kind == Deadlock) continue;  // It makes no claim that something never happens.
            ASSERT_FALSE(finding.unknown) << finding.text << '\n' << text;
            const bool absolute = finding.text.find("tick so long") == std::string::npos;
            if (finding.kind != Unreachable && finding.kind != Never &&
                !(finding.kind == Shadowed && absolute))
                continue;
            ++tested[finding.kind];
            ASSERT_FALSE(playground.lines_seen.contains(finding.where.diagnose({}).line))
                << finding.text << '\n'
                << text;
        }
    }
    for (const FindingKind kind : {Unreachable, DeadEnd, Never, Shadowed})
        EXPECT_GE(tested[kind], 10) << name_of(kind);
}

TEST(Soundness, WhatIsSaidNeverToHappenDoesNot) {
    expect_no_false_never(ChartWriter::Extras::None);
}

TEST(Soundness, NorDoesItWithListsLoopsAndContinue) {
    expect_no_false_never(ChartWriter::Extras::Data);
}

TEST(Soundness, NorDoesItWithDeferredEventsAndClaims) {
    expect_no_false_never(ChartWriter::Extras::Waits);
}

/// Whether the example makes the agent go round the cycle, again and again.
bool shows(const Finding& finding, const Program& chart, Playground& playground, Agent agent) {
    for (const analysis::Example& example : finding.examples) {
        if (example.role != Role::Hidden) *playground.population.set(agent, example.name, example.value);
    }
    for (std::size_t tick = 0; tick < 6; ++tick) {
        static_cast<void>(playground.world.tick(1.0 / 60));
        if (finding.kind == Loop) return playground.population.status(agent) == AgentStatus::Faulted;
        const Location& due =
            runtime::ProgramData::of(chart).transitions[finding.transitions[tick % 2]].where;
        if (!playground.has_emitted(agent, due.diagnose({}).line)) return false;
    }
    return true;
}

TEST(Soundness, ExamplesShowTheirCycles) {
    std::map<FindingKind, int> tested;
    for (std::uint64_t seed = 1; seed <= 2 * charts_to_try(); ++seed) {
        const std::string text = ChartWriter(seed, true).text();
        const Result<Program> chart = load_text({"chart.yaml", text});
        // An example says nothing of the states that other regions must be in.
        if (!chart || text.find("parallel") != std::string::npos || text.find("tree") != std::string::npos)
            continue;
        for (const Finding& finding : *analysis::check({&*chart, 1})) {
            if (finding.kind != Flicker && finding.kind != Loop) continue;
            Playground playground(*chart, seed);
            for (int tick = 0; tick < 10 && playground.agents_in(finding.paths[0]).empty(); ++tick)
                playground.play(1);
            const std::vector<Agent> there = playground.agents_in(finding.paths[0]);
            if (there.empty()) continue;
            ++tested[finding.kind];
            EXPECT_TRUE(shows(finding, *chart, playground, there[0])) << finding.text << '\n' << text;
        }
    }
    for (const FindingKind kind : {Flicker, Loop}) EXPECT_GE(tested[kind], 5) << name_of(kind);
}

}  // namespace
}  // namespace formic::testing
