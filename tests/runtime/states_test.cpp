// The kinds of states and targets.
#include <gmock/gmock.h>

#include <cmath>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

constexpr std::string_view regions = R"(
events: {t: , leave: }
states:
  both:
    parallel: true
    states:
      left:
        states:
          a: {exit: note('-a'), transitions: [{on: t, do: note('left'), to: b}, {on: leave, to: out}]}
          b: {enter: note('+b')}
      right:
        states:
          c: {exit: note('-c'), transitions: [{on: [t, leave], do: note('right'), to: d}]}
          d: {enter: note('+d')}
  out: {enter: note('+out')}
)";

TEST(Regions, BothMoveInWrittenOrder) {
    Journal journal(regions);
    EXPECT_EQ(journal.hear("t"), "-c -a left right +b +d");
    EXPECT_THAT(journal.population.active_states(journal.agent),
                ::testing::ElementsAre(*journal.population.state("b"), *journal.population.state("d")));
}

TEST(Regions, OneThatIsExitedMeanwhileGetsNothingMore) {
    Journal journal(regions);
    EXPECT_EQ(journal.hear("leave", "t"), "-c -a +out");
}

TEST(Regions, EachChangesOnceATickByConditions) {
    Journal journal(R"(
parallel: true
states:
  left:
    states:
      a: {transitions: [{when: "true", to: b}]}
      b: {enter: note('b'), transitions: [{when: "true", to: a}]}
  right:
    states:
      c: {transitions: [{when: in(b), to: d}]}
      d: {enter: note('d')}
)");
    EXPECT_EQ(journal.ticks(3), "b d,,b,");
}

TEST(FinalStates, EndTheirParentAndAParallelStateEndsWithItsLastRegion) {
    constexpr std::string_view errands = R"(
events: {buy: , post: , lose: }
states:
  errands:
    parallel: true
    on: {done: home, failed: sulk}
    states:
      shop: {states: {going: {on: {buy: bought}}, bought: {final: true}}}
      mail: {states: {queue: {on: {post: posted, lose: lost}}, posted: {final: true}, lost: {final: failure}}}
  home: {enter: note('home')}
  sulk: {enter: note('sulk')}
)";
    Journal journal(errands);
    EXPECT_EQ(journal.hear("buy"), "");
    EXPECT_EQ(journal.hear("post"), "home");
    EXPECT_EQ(Journal(errands).hear("lose", "buy"), "sulk");
}

TEST(FinalStates, OfTheRootFinishTheAgent) {
    Journal journal(R"(
events: {end: , again: }
update: note('update')
on: {end: over, again: busy}
states:
  busy:
  over: {final: true}
)");
    journal.world.set_tracing(true);
    EXPECT_EQ(journal.hear("end"), "");
    EXPECT_EQ(journal.hear("again"), "");
    EXPECT_EQ(journal.world.dropped().size(), 1U);
    EXPECT_EQ(journal.population.status(journal.agent), AgentStatus::Finished);
    EXPECT_TRUE(journal.population.is_in(journal.agent, *journal.population.state("over")));
}

std::string after_a_break(const std::string& history) {
    Journal journal(R"(
events: {next: , rest: , resume: }
states:
  work:
    on: {rest: away}
    )" + history + R"(
    states:
      plan: {enter: note('plan'), on: {next: paint}}
      build:
        states:
          saw: {enter: note('saw')}
          paint: {enter: note('paint')}
  away: {on: {resume: work}}
)");
    journal.hear("next", "rest");
    return journal.hear("resume");
}

TEST(History, ReturnsToTheChildOrToTheLeaf) {
    EXPECT_EQ(after_a_break(""), "plan");
    EXPECT_EQ(after_a_break("history: shallow"), "saw");
    EXPECT_EQ(after_a_break("history: deep"), "paint");
}

constexpr std::string_view brawler = R"(
events: {stun: , die: }
transitions:
  - {on: stun, push: stunned}
  - {on: die, to: dead}
states:
  run:
    enter: note('+run')
    exit: note('-run')
    suspend: note('suspend')
    resume: note('resume')
    transitions: [{after: 0.75s, to: rest}]
  stunned:
    enter: if not in(run) { note('+stunned') }
    exit: note('-stunned')
    transitions: [{after: 0.5s, pop: true}]
  rest:
  dead:
)";

TEST(Stack, AStunResumesWhatItInterruptedWithItsTimersFrozen) {
    Journal journal(brawler);
    journal.tick();
    EXPECT_EQ(journal.hear("stun"), "suspend +stunned");
    EXPECT_EQ(journal.ticks(4), ",-stunned resume,,-run,");
}

TEST(Stack, PushingTheTopRestartsItAndLeavingExitsEveryFrame) {
    Journal journal(brawler);
    EXPECT_EQ(journal.hear("stun", "stun"), "suspend +stunned -stunned +stunned");
    EXPECT_EQ(journal.hear("die"), "-stunned -run");
}

// The stack does the counting: the behaviour has no variable.
constexpr std::string_view a_n_b_n = R"(
events: {a: , b: , end: , popped: }
stack_limit: 1000
transitions: [{on: [a, b, end], to: rejected}]
states:
  start:
    transitions:
      - {on: a, push: open}
      - {on: end, to: accepted}
      - {on: popped, to: balanced}
  open:
    recursive: true
    states:
      rising:
        transitions: [{on: a, push: open}, {on: b, do: raise popped, pop: true}]
        on: {popped: falling}
      falling:
        transitions: [{on: b, do: raise popped, pop: true}]
  balanced: {on: {end: accepted}}
  accepted: {final: true}
  rejected: {final: failure}
)";

TEST(Stack, RecognisesAsManyBsAsAs) {
    std::vector<std::string> words{""};
    for (std::size_t i = 0; words[i].size() < 10; ++i)
        words.insert(words.end(), {words[i] + 'a', words[i] + 'b'});
    for (const std::size_t bs : {999U, 1000U, 1001U})
        words.push_back(std::string(1000, 'a') + std::string(bs, 'b'));

    Troop troop(a_n_b_n, words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
        for (const char letter : words[i]) troop.send(i, {&letter, 1});
        troop.send(i, "end");
    }
    troop.tick();
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::size_t half = words[i].size() / 2;
        const bool belongs = words[i] == std::string(half, 'a') + std::string(half, 'b');
        const StateId verdict = *troop.population.state(belongs ? "accepted" : "rejected");
        EXPECT_TRUE(troop.population.is_in(troop.agents[i], verdict)) << words[i];
    }
}

TEST(Back, ReturnsToTheSiblingThatWasActiveBefore) {
    Journal journal(R"(
events: {next: , report: , over: }
on: {report: reporting}
states:
  a: {enter: note('a'), on: {next: b}}
  b: {enter: note('b')}
  reporting: {transitions: [{on: over, back: true}]}
)");
    EXPECT_EQ(journal.hear("report", "over"), "a");
    EXPECT_EQ(journal.hear("next", "report", "report", "over"), "b b");
}

constexpr std::string_view chooser = R"(
events: {pick: }
inputs: {never: 0}
transitions:
  - {on: pick, random: {wave: 0.4, sulk: never, shake: 0.2, salute: 0.4}}
states: {idle: , wave: , sulk: , shake: , salute: }
)";

// Pearson's statistic over the nine pairs of one choice and the next.
TEST(Random, FollowsItsWeightsAndEachDrawIsIndependent) {
    constexpr std::size_t agents = 50'000;
    constexpr double exceeded_once_in_10000 = 31.8;  // For 8 degrees of freedom.
    const std::vector<std::pair<std::string, double>> weights{{"wave", 0.4}, {"shake", 0.2}, {"salute", 0.4}};
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        Troop troop(chooser, agents, {.seed = seed});
        const auto pick = [&] {
            *troop.population.broadcast(*troop.population.event("pick"));
            troop.tick();
            std::vector<StateId> chosen;
            for (const Agent agent : troop.agents)
                chosen.push_back(troop.population.active_states(agent).at(0));
            return chosen;
        };
        const std::vector<StateId> first = pick();
        const std::vector<StateId> second = pick();
        double statistic = 0;
        for (const auto& [before, p] : weights) {
            for (const auto& [after, q] : weights) {
                const std::pair pair{*troop.population.state(before), *troop.population.state(after)};
                double seen = 0;
                for (std::size_t i = 0; i < agents; ++i)
                    seen += std::pair{first[i], second[i]} == pair ? 1 : 0;
                statistic += std::pow(seen - p * q * agents, 2) / (p * q * agents);
            }
        }
        EXPECT_LT(statistic, exceeded_once_in_10000) << "seed " << seed;
        EXPECT_EQ(troop.count_in("sulk") + troop.count_in("idle"), 0U);
    }
}

TEST(Random, WithNoWeightIsNotEnabled) {
    Journal journal(R"(
events: {e: }
states:
  a: {transitions: [{on: e, random: {a: 0, b: -1}}, {on: e, do: note('next')}]}
  b:
)");
    EXPECT_EQ(journal.hear("e"), "next");
}

TEST(Best, TakesTheHighestScoreAndInertiaKeepsItFromDithering) {
    Journal journal(R"(
inputs: {hunger: 0, fatigue: 0}
transitions: [{when: "true", best: {eat: hunger, sleep: fatigue}, inertia: 0.25}]
states:
  idle:
  eat: {enter: note('eat')}
  sleep: {enter: note('sleep')}
)");
    EXPECT_EQ(journal.ticks(2), "eat,,");
    journal.set("fatigue", 0.2);
    EXPECT_EQ(journal.tick(), "");
    journal.set("fatigue", 0.3);
    EXPECT_EQ(journal.tick(), "sleep");
    journal.set("fatigue", std::nan(""));
    EXPECT_EQ(journal.tick(), "eat");
}

constexpr std::string_view diner = R"(
events: {call: , ring: , fire: }
inputs: {full: false}
transitions:
  - {on: call, do: note('call'), to: talk}
  - {on: ring, do: note('ring'), to: talk}
  - {on: fire, do: note('fire'), to: talk, force: true}
  - {when: full and not in(talk), do: note('full'), to: talk}
states:
  bite: {interruptible: false, transitions: [{after: 0.5s, do: note('gulp'), to: pause}]}
  pause:
  talk:
)";

TEST(Uninterruptible, KeepsEventsInOrderUntilItIsLeft) {
    Journal journal(diner);
    EXPECT_EQ(journal.hear("ring", "call"), "");
    EXPECT_EQ(journal.ticks(2), ",gulp ring call,");
}

TEST(Uninterruptible, HoldsUpAConditionButNoForcedTransition) {
    Journal journal(diner);
    journal.set("full", true);
    EXPECT_EQ(journal.ticks(3), ",gulp,full,");
    EXPECT_EQ(Journal(diner).hear("call", "fire"), "fire call");
}

}  // namespace
}  // namespace formic::testing
