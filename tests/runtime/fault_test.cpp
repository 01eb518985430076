// Each limit stops the agent that reaches it, and no other.
#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view preamble = R"(behavior: suspect
events: {go: , e: }
inputs: {n: 0}
vars: {ticks: 0, steps: 0}
update: ticks += 1
)";

/// Of three agents, the middle one gets `go` and `n`.
class Trial : public Troop {
public:
    explicit Trial(std::string_view body, int n = 0) : Troop(std::string(preamble) + std::string(body), 3) {
        set(1, "n", n);
        send(1, "go");
    }

    /// Ticks until there is a fault, and gives its state and its whole message; or nothing.
    std::string fault(int most_ticks = 1) {
        for (int i = 0; i < most_ticks; ++i) {
            if (const Status status = world.tick(0.25); !status) return examine(status.error());
        }
        return {};
    }

private:
    std::string examine(const Error& error) {
        if (world.faults().size() != 1) return "not one fault: " + error.message();
        EXPECT_EQ(world.faults()[0].agent, agents[1]);
        EXPECT_THAT(error.message(), HasSubstr(world.faults()[0].diagnostic.text));
        std::string found =
            population.path(world.faults()[0].state) + ": " + Error({world.faults()[0].diagnostic}).message();

        const std::vector<float> before = values("ticks");
        EXPECT_EQ(before[0], world.ticks()) << "the tick that failed has run";
        send(1, "go");
        tick(2);
        EXPECT_THAT(world.faults(), IsEmpty());
        EXPECT_THAT(values("ticks"), ElementsAre(before[0] + 2, before[1], before[0] + 2));
        EXPECT_EQ(status(1), AgentStatus::Faulted);
        EXPECT_EQ(status(2), AgentStatus::Running);
        return found;
    }
};

auto is_fault(const std::string& state, const std::string& source, const std::string& words) {
    return AllOf(::testing::StartsWith(state + ": test.yaml:"), HasSubstr(source), HasSubstr(words));
}

TEST(Faults, EndlessImmediateTransitions) {
    constexpr std::string_view spinner = R"(
states:
  calm: {on: {go: spin}}
  spin:
    transitions: [{immediate: true, when: steps < n, do: steps += 1, to: spin}]
)";
    EXPECT_EQ(Trial(spinner, 9'990).fault(), "");
    EXPECT_THAT(Trial(spinner, 10'010).fault(), is_fault("spin", "immediate: true", "10000"));
}

TEST(Faults, AnEventThatRaisesItselfForEver) {
    EXPECT_THAT(Trial("states: {echo: {transitions: [{on: go, do: raise go}]}}").fault(),
                is_fault("echo", "raise go", "10000"));
}

TEST(Faults, TooManyRaisedEventsWaiting) {
    // Each step takes one event and raises two, until there have been n steps.
    constexpr std::string_view hydra = R"(
states:
  grow: {transitions: [{on: go, when: steps < n, do: steps += 1; raise go; raise go}]}
)";
    EXPECT_EQ(Trial(hydra, 255).fault(), "");
    EXPECT_THAT(Trial(hydra, 256).fault(), is_fault("grow", "raise go", "256"));
}

TEST(Faults, StackOverflow) {
    const std::string digger = R"(
states:
  top: {transitions: [{on: go, do: steps = 1, push: deep}]}
  deep:
    recursive: true
    transitions: [{immediate: true, when: steps < n, do: steps += 1, push: deep}]
)";
    EXPECT_EQ(Trial(digger, 64).fault(), "");
    EXPECT_THAT(Trial(digger, 65).fault(), is_fault("deep", "push: deep", "64"));

    Trial limited("stack_limit: 3" + digger, 10);
    EXPECT_THAT(limited.fault(), is_fault("deep", "push: deep", "3"));
    EXPECT_EQ(limited.values("steps")[1], 3) << "the transition is not taken";
    EXPECT_EQ(limited.count_in("deep"), 1U);
}

TEST(Faults, PopWithNothingPushed) {
    Trial trial(R"(
exit: log 'exit'
states:
  a:
    transitions:
      - {on: go, pop: true}
      - {on: e, push: b}
  b:
)");
    EXPECT_THAT(trial.fault(), is_fault("a", "pop: true", "pop"));
    *trial.population.despawn(trial.agents[1]);
    const Agent heir = *trial.population.spawn();
    trial.tick();
    EXPECT_THAT(trial.log(), IsEmpty()) << "a faulted agent runs no exit";
    EXPECT_EQ(trial.population.status(heir), AgentStatus::Running);
}

TEST(Faults, MailThatDoublesInEveryTick) {
    Trial trial("states: {chain: {transitions: [{on: go, do: send go; send go}]}}");
    EXPECT_THAT(trial.fault(20), is_fault("chain", "send go", "60000"));
    EXPECT_EQ(trial.world.ticks(), 16U + 2);
}

TEST(Faults, DelayedMailThatPilesUp) {
    Trial trial(R"(
states:
  calm: {on: {go: spam}}
  spam: {transitions: [{every: 0.25ms, do: send e after 1000s}]}
)");
    EXPECT_EQ(trial.fault(61), "");
    EXPECT_THAT(trial.fault(), is_fault("spam", "send e", "60000"));
}

TEST(Faults, BroadcastsThatFillTheWorldAndThenTheHostIsRefused) {
    Troop troop(R"(
behavior: crier
events: {go: , news: }
transitions: [{on: go, do: send news to all crier after 100s}]
)",
                2'100);
    *troop.population.broadcast(*troop.population.event("go"));
    EXPECT_FALSE(troop.world.tick(0.25));
    EXPECT_EQ(troop.status(1'900), AgentStatus::Running);
    EXPECT_EQ(troop.status(1'950), AgentStatus::Faulted);
    EXPECT_THAT(refusal(troop.population.broadcast(*troop.population.event("news"))), HasSubstr("no room"));
    EXPECT_TRUE(troop.world.tick(0.25));
}

TEST(Faults, SpawningWithoutEnd) {
    Troop troop("behavior: weed\ninputs: {seeds: 0}\nenter: if seeds > 0 { spawn weed(seeds = seeds - 1) }",
                2);
    troop.set(0, "seeds", 100);
    static_cast<void>(troop.world.start());
    EXPECT_THAT(refusal(troop.world.tick(1)), HasSubstr("spawn weed"));
    EXPECT_EQ(troop.world.faults().size(), 1U);
    EXPECT_EQ(troop.population.size(), 2U + 16);
    EXPECT_TRUE(troop.world.tick(1));
}

TEST(Faults, SpawningWhatTheWorldCannotSupply) {
    const SourceText wolf{"wolf.yaml", "behavior: wolf\nhost: {howl: {action: []}}\nenter: howl()"};
    for (const bool added : {false, true}) {
        World world;
        Population& dens =
            *world.add(*load_text({"den.yaml", "behavior: den\nupdate: spawn wolf"}, {&wolf, 1}));
        if (added) {
            ASSERT_TRUE(world.add(*load_text(wolf)));
        }
        const Agent den = *dens.spawn();
        EXPECT_THAT(refusal(world.tick(1)), AllOf(HasSubstr("den.yaml:2:"), HasSubstr("wolf")));
        EXPECT_EQ(dens.status(den), AgentStatus::Faulted);
        EXPECT_TRUE(world.tick(1));
    }
}

TEST(Faults, WhileEnteringAreReportedByTheNextTick) {
    Troop troop("states: {a: {transitions: [{immediate: true, to: a}]}}", 0);
    const Agent agent = *troop.population.spawn();
    EXPECT_EQ(troop.population.status(agent), AgentStatus::Faulted);
    EXPECT_FALSE(troop.world.tick(1));
    EXPECT_EQ(troop.world.faults().size(), 1U);
    EXPECT_TRUE(troop.world.tick(1));
}

}  // namespace
}  // namespace formic::testing
