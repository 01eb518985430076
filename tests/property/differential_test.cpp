// Random behaviours and games must give the same bits in the runtime and in the reference interpreter.
// FORMIC_SEEDS=1000 runs more seeds of each test; FORMIC_SEED=7 runs that one alone.
#include <gtest/gtest.h>

#include <optional>

#include "property/trial.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::property {
namespace {

std::vector<Setup> every_vector_target() {
    std::vector<Setup> setups;
    for (const std::int64_t target : runtime::vector_targets()) {
        setups.push_back({.vector_target = target, .batches = setups.size() % 2 == 1});
    }
    setups.push_back(
        {.threads = 3, .shuffled_jobs = true, .threading = Threading::ThreadSafe, .tracing = false});
    return setups;
}

std::vector<Setup> one_and_three_threads() {
    return {{},
            {.threads = 3, .threading = Threading::ThreadSafe},
            {.threads = 3, .batches = true, .tracing = false}};
}

void expect_lively(const Evidence& seen) {
    EXPECT_GT(seen.count("a move"), seen.agent_ticks / 20);
    EXPECT_GT(seen.count("an after"), seen.agent_ticks / 100);
    EXPECT_GT(seen.count("a true condition"), seen.agent_ticks / 20);
    EXPECT_GT(seen.count("a false condition"), seen.agent_ticks / 20);
    EXPECT_GT(seen.finite_floats, seen.other_floats);
    EXPECT_GT(seen.rows_reused, 0U);
    EXPECT_LT(seen.stopped_agent_ticks, seen.agent_ticks / 2);
}

void expect_contact_with_others(const Evidence& seen) {
    EXPECT_GT(seen.count("a host call"), seen.agent_ticks / 100);
    EXPECT_GT(seen.count("a read of the living"), seen.agent_ticks / 100);
    EXPECT_GT(seen.count("a read of the absent"), seen.agent_ticks / 100);
}

// A few seeds prove too little to be judged by their averages.
std::optional<Evidence> expect_agreement(Profile profile, const std::vector<Setup>& setups) {
    const std::uint64_t all_seeds = profile.seeds;
    profile.seeds = (profile.seeds + seed_divisor - 1) / seed_divisor;
    const Seeds seeds = seeds_of(profile.seeds);
    Evidence evidence;
    for (std::uint64_t seed = seeds.first; seed <= seeds.last; ++seed) {
        const std::string difference = run_trial(seed, profile, setups, evidence);
        if (difference.empty()) continue;
        ADD_FAILURE() << difference;
        return std::nullopt;
    }
    if (seeds.picked || seeds.last < all_seeds || (seed_divisor > 1 && all_seeds == 1)) return std::nullopt;
    EXPECT_GT(evidence.count("a move"), 0U);
    if (seeds.last == 1) return evidence;
    expect_lively(evidence);
    if (profile.common_share < 0.5) expect_contact_with_others(evidence);
    return evidence;
}

// From the first of `reference::sights` up to the other, or to their end. --gtest_output=xml has the counts.
void expect_sights(const std::optional<Evidence>& evidence, reference::Sight first,
                   std::optional<reference::Sight> end = {}) {
    for (std::size_t i = first.index; evidence && i < (end ? end->index : reference::sights.size()); ++i) {
        EXPECT_GT(evidence->counts[i], 0U) << "no run had " << reference::sights[i];
        ::testing::Test::RecordProperty(std::string(reference::sights[i]),
                                        std::to_string(evidence->counts[i]));
    }
}

TEST(MatchesReference, AHandfulOfAgents) {
    expect_agreement({.seeds = 25, .ants = {1, 20}, .bees = {1, 5}, .states = {1, 8}, .ticks = 25},
                     every_vector_target());
}

TEST(MatchesReference, EveryFeatureOfStateMachines) {
    const auto evidence = expect_agreement(
        {.seeds = 140, .ants = {1, 20}, .bees = {1, 5}, .states = {1, 10}, .feature_share = 0.8, .ticks = 20},
        every_vector_target());
    expect_sights(evidence, "a true condition", reference::Sight("a tree that ends"));
}

// Each run with trees ends by checking that every start of a task has had exactly one end or one halt.
TEST(MatchesReference, EveryFeatureOfTreesAndTasks) {
    const auto evidence = expect_agreement({.seeds = 250,
                                            .ants = {1, 20},
                                            .bees = {1, 5},
                                            .states = {1, 6},
                                            .feature_share = 0.8,
                                            .trees = true,
                                            .ticks = 20},
                                           every_vector_target());
    expect_sights(evidence, "a tree that ends", reference::Sight("a join from code"));
    if (evidence) {
        EXPECT_GT(evidence->tasks_open_at_the_end, 0U);
    }
}

TEST(MatchesReference, EveryFeatureOfSquadsAndSensing) {
    const auto evidence = expect_agreement({.seeds = 25,
                                            .ants = {1, 20},
                                            .bees = {1, 8},
                                            .states = {1, 5},
                                            .feature_share = 0.7,
                                            .squads = true,
                                            .sensing = true,
                                            .ticks = 14},
                                           every_vector_target());
    expect_sights(evidence, "a join from code", reference::Sight("a read through a base"));
}

TEST(MatchesReference, EveryFeatureOfArchetypes) {
    const auto evidence = expect_agreement({.seeds = 60,
                                            .ants = {1, 14},
                                            .bees = {1, 6},
                                            .states = {1, 5},
                                            .feature_share = 0.8,
                                            .trees = true,
                                            .squads = true,
                                            .sensing = true,
                                            .archetypes = true,
                                            .ticks = 12},
                                           every_vector_target());
    expect_sights(evidence, "a read through a base", reference::Sight("a grant by priority"));
}

TEST(MatchesReference, EveryFeatureOfCoordination) {
    const auto evidence = expect_agreement({.seeds = 100,
                                            .ants = {4, 20},
                                            .bees = {1, 4},
                                            .states = {1, 6},
                                            .feature_share = 0.9,
                                            .trees = true,
                                            .coordination = true,
                                            .ticks = 25},
                                           one_and_three_threads());
    expect_sights(evidence, "a grant by priority");
}

TEST(MatchesReference, DeferringStateMachines) {
    expect_agreement({.seeds = 25,
                      .ants = {1, 20},
                      .bees = {1, 5},
                      .states = {3, 10},
                      .feature_share = 1,
                      .coordination = true,
                      .ticks = 15},
                     one_and_three_threads());
}

TEST(MatchesReference, CoordinatedArchetypes) {
    expect_agreement({.seeds = 10,
                      .ants = {4, 14},
                      .bees = {1, 4},
                      .states = {1, 5},
                      .feature_share = 0.8,
                      .trees = true,
                      .squads = true,
                      .sensing = true,
                      .archetypes = true,
                      .coordination = true,
                      .ticks = 15},
                     every_vector_target());
}

TEST(MatchesReference, CoordinatedCrowds) {
    expect_agreement({.seeds = 2,
                      .ants = {256, 400},
                      .bees = {10, 40},
                      .states = {2, 6},
                      .feature_share = 0.8,
                      .trees = true,
                      .coordination = true,
                      .ticks = 8},
                     every_vector_target());
}

TEST(MatchesReference, ArchetypesAsStateMachines) {
    expect_agreement({.seeds = 15,
                      .ants = {1, 20},
                      .bees = {1, 6},
                      .states = {2, 8},
                      .feature_share = 0.9,
                      .archetypes = true,
                      .ticks = 12},
                     one_and_three_threads());
}

TEST(MatchesReference, CrowdsOfArchetypes) {
    expect_agreement({.seeds = 2,
                      .ants = {256, 400},
                      .bees = {10, 30},
                      .states = {2, 6},
                      .feature_share = 0.8,
                      .squads = true,
                      .sensing = true,
                      .archetypes = true,
                      .ticks = 4},
                     every_vector_target());
}

TEST(MatchesReference, ArchetypesInSeveralBlocks) {
    expect_agreement({.seeds = 1,
                      .ants = {16'600, 17'000},
                      .bees = {20, 100},
                      .states = {2, 4},
                      .feature_share = 0.8,
                      .archetypes = true,
                      .ticks = 3,
                      .stride = 41},
                     {{.threads = 3, .threading = Threading::ThreadSafe}});
}

TEST(MatchesReference, CrowdsWithTreesSquadsAndSenses) {
    expect_agreement({.seeds = 2,
                      .ants = {256, 400},
                      .bees = {20, 100},
                      .states = {2, 8},
                      .feature_share = 0.8,
                      .trees = true,
                      .squads = true,
                      .sensing = true,
                      .ticks = 7},
                     every_vector_target());
}

TEST(MatchesReference, TreesInSeveralBlocks) {
    expect_agreement({.seeds = 1,
                      .ants = {16'600, 18'000},
                      .bees = {20, 100},
                      .states = {2, 5},
                      .feature_share = 0.8,
                      .trees = true,
                      .ticks = 4,
                      .stride = 41},
                     one_and_three_threads());
}

TEST(MatchesReference, SquadsAcrossBlocks) {
    expect_agreement({.seeds = 1,
                      .ants = {16'400, 16'800},
                      .bees = {100, 300},
                      .states = {2, 3},
                      .feature_share = 0.5,
                      .squads = true,
                      .ticks = 2},
                     {{.threads = 3, .threading = Threading::ThreadSafe}});
}

TEST(MatchesReference, CrowdsOfStateMachines) {
    expect_agreement({.seeds = 3,
                      .ants = {256, 700},
                      .bees = {20, 300},
                      .states = {2, 30},
                      .feature_share = 0.8,
                      .ticks = 10},
                     every_vector_target());
}

TEST(MatchesReference, StateMachinesInSeveralBlocks) {
    expect_agreement({.seeds = 1,
                      .ants = {33'000, 36'000},
                      .bees = {100, 500},
                      .states = {4, 12},
                      .feature_share = 1,
                      .ticks = 4,
                      .stride = 41},
                     one_and_three_threads());
}

TEST(MatchesReference, MailBetweenBlocks) {
    const auto evidence = expect_agreement({.seeds = 1,
                                            .ants = {16'500, 17'000},
                                            .bees = {100, 500},
                                            .states = {2, 5},
                                            .feature_share = 5,  // Enough for all, whatever the dice say.
                                            .ticks = 3},
                                           {{.threads = 3, .threading = Threading::ThreadSafe}});
    if (evidence) {
        EXPECT_GT(evidence->count("a message"), 10'000U);
    }
}

TEST(MatchesReference, AgentsSpreadOverManyStates) {
    const auto evidence = expect_agreement(
        {.seeds = 12, .ants = {300, 1500}, .bees = {20, 200}, .states = {40, 90}, .ticks = 14},
        every_vector_target());
    if (evidence) {
        EXPECT_GT(evidence->most_occupied_leaves, 16U);
    }
}

TEST(MatchesReference, AgentsCrowdedIntoFewStates) {
    expect_agreement({.seeds = 5, .ants = {256, 600}, .bees = {20, 300}, .states = {2, 8}, .ticks = 10},
                     every_vector_target());
}

TEST(MatchesReference, TheCommonestShapesOfCode) {
    expect_agreement(
        {.seeds = 6, .ants = {256, 700}, .bees = {1, 100}, .states = {2, 24}, .common_share = 1, .ticks = 12},
        every_vector_target());
}

TEST(MatchesReference, SeveralBlocks) {
    expect_agreement({.seeds = 1,
                      .ants = {33'000, 42'000},
                      .bees = {100, 500},
                      .states = {4, 12},
                      .common_share = 0.4,
                      .ticks = 2,
                      .stride = 41},
                     every_vector_target());
}

TEST(MatchesReference, SeveralBlocksOnThreeThreads) {
    expect_agreement({.seeds = 1,
                      .ants = {33'000, 40'000},
                      .bees = {16'000, 17'000},
                      .states = {4, 12},
                      .ticks = 3,
                      .stride = 41},
                     one_and_three_threads());
}

TEST(MatchesReference, SmallPopulationsOnThreeThreads) {
    expect_agreement({.seeds = 7, .ants = {1, 400}, .bees = {1, 40}, .states = {2, 20}, .ticks = 12},
                     one_and_three_threads());
}

}  // namespace
}  // namespace formic::property
