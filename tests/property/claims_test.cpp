// Whatever a game does, a resource is never over its capacity, never leaks, and starves nobody of equal
// priority. `WorkshopBooks` has the rules.
#include <gtest/gtest.h>

#include "property/seeds.hpp"
#include "property/workshop.hpp"

namespace formic::property {
namespace {

std::vector<std::uint64_t> hashes_of_a_day(std::uint64_t seed, const Workshop::Options& options, int frames,
                                           WorkshopBooks::Tally& tally) {
    Workshop workshop(seed, options, tally);
    try {
        for (int frame = 0; frame < frames; ++frame) workshop.play_frame();
        workshop.let_everyone_work();
        workshop.close();
    } catch (const std::exception& failure) {
        ADD_FAILURE() << "FORMIC_SEED=" << seed << ", after " << workshop.hashes.size()
                      << " ticks: " << failure.what();
    }
    return workshop.hashes;
}

void expect_order(std::uint64_t seed_count, Workshop::Options options, int frames,
                  std::initializer_list<std::string_view> wanted) {
    const Seeds seeds = seeds_of(seed_count);
    WorkshopBooks::Tally tally;
    for (std::uint64_t seed = seeds.first; seed <= seeds.last && !::testing::Test::HasFailure(); ++seed) {
        options.threads = 1;
        const std::vector<std::uint64_t> hashes = hashes_of_a_day(seed, options, frames, tally);
        options.threads = 2;
        EXPECT_EQ(hashes_of_a_day(seed, options, frames, tally), hashes) << "FORMIC_SEED=" << seed;
    }
    if (seeds.picked) return;
    for (const std::string_view sight : wanted) EXPECT_GT(tally[sight], 0U) << "no run had " << sight;
}

TEST(RandomClaims, KeepTheirRulesThroughStunsDespawnsAndFaults) {
    expect_order(40 / seed_divisor, {}, 150,
                 {"a full bench with a queue", "a free place", "a grant among equals",
                  "a grant among unequals", "a stunned holder", "a stun for one that does not work",
                  "a despawned holder", "a holder that faults", "a restart after a fault", "a paused holder",
                  "a lower capacity", "a bench that is replaced", "a rollback"});
}

TEST(RandomClaims, KeepTheirRulesThroughSaves) {
    expect_order(20 / seed_divisor, {.saves = true}, 100, {"a full bench with a queue", "a load"});
}

TEST(RandomClaims, KeepTheirRulesThroughPatches) {
    expect_order(30 / seed_divisor, {.saves = true, .patches = true}, 100,
                 {"a full bench with a queue", "a holder that a patch keeps", "a holder that a patch halts"});
}

TEST(RandomClaims, KeepTheirRulesAcrossBlocks) {
    expect_order(1, {.idlers = 16'381}, 10, {"a full bench with a queue", "a grant among equals"});
}

}  // namespace
}  // namespace formic::property
