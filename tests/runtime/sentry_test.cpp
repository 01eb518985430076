// The benchmarks' workload has totals that were worked out without Formic.
#include <gtest/gtest.h>

#include <numeric>

#include <formic/formic.hpp>

#include "sentry_inputs.hpp"

namespace formic::sentry {
namespace {

void expect_known_totals(std::size_t agents, std::uint32_t threads) {
    World world({.threads = threads});
    Population& sentries = *world.add(*load(FORMIC_SOURCE_DIR "/bench/sentry.yaml"));
    ASSERT_TRUE(sentries.create(agents));
    *world.start();
    const auto column = [&](std::string_view name) { return sentries.column<float>(name)->span(); };
    for (std::uint32_t tick = 0; tick < ticks; ++tick) {
        write_inputs(tick, column("dist"), column("hp"));
        *world.tick(dt);
    }

    const Totals expected = expected_totals(agents).value();
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        EXPECT_EQ(sentries.count_in(*sentries.state(leaves[leaf])), expected.in_leaf[leaf]) << leaves[leaf];
    }
    const auto sum = [](std::span<float> values) {
        return std::accumulate(values.begin(), values.end(), 0.0);
    };
    EXPECT_EQ(sum(column("stamina")), expected.stamina);
    EXPECT_EQ(sum(column("ammo")), expected.ammo);
    EXPECT_EQ(sum(column("x")), expected.x);
    EXPECT_EQ(sum(column("alerts")), expected.alerts);
}

TEST(Sentry, AThousandReachTheirTotals) {
    expect_known_totals(1'000, 1);
}

TEST(Sentry, AHundredThousandReachTheirTotals) {
    expect_known_totals(100'000, 1);
}

TEST(Sentry, AHundredThousandReachTheirTotalsOnThreeThreads) {
    expect_known_totals(100'000, 3);
}

}  // namespace
}  // namespace formic::sentry
