// Tick intervals and pauses, against keeping each agent's time by hand.
#include <gtest/gtest.h>

#include <random>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

// The tick's lengths are sums of a few powers of two, so every sum of them is exact.
constexpr std::string_view walker = R"yaml(
vars: {turns: 0, latest: 0, total: 0}
update: turns += 1; latest = dt; total += dt
states:
  a: {transitions: [{when: turns % 7 == 0, to: b}]}
  b: {transitions: [{when: turns % 5 == 0, to: c}]}
  c: {transitions: [{when: turns % 3 == 0, to: d}]}
  d: {transitions: [{after: 1s, to: e}]}
  e: {transitions: [{after: 2s, to: a}]}
)yaml";

struct Ledger {
    std::uint32_t interval = 1;
    bool paused = false;
    float owed = 0;
    float turns = 0;
    float latest = 0;
    float total = 0;
};

class PacedTroop {
public:
    explicit PacedTroop(std::size_t agents) : troop(walker, agents), ledgers(agents) { *troop.world.start(); }

    void tick(int count, float dt) {
        for (int i = 0; i < count; ++i) {
            troop.tick(1, dt);
            for (std::size_t row = 0; row < ledgers.size(); ++row) {
                Ledger& ledger = ledgers[row];
                if (ledger.paused) continue;
                ledger.owed += dt;
                if ((troop.world.ticks() + row) % ledger.interval != 0) continue;
                ledger.turns += 1;
                ledger.total += ledger.latest = std::exchange(ledger.owed, 0);
            }
        }
    }
    void set_interval(std::size_t row, std::uint32_t interval) {
        *troop.population.set_tick_interval(troop.population.agent_at(row), ledgers[row].interval = interval);
    }
    void set_paused(std::size_t row, bool paused) {
        *troop.population.set_paused(troop.population.agent_at(row), ledgers[row].paused = paused);
    }
    void replace(std::size_t row) {
        *troop.population.despawn(troop.population.agent_at(row));
        *troop.population.spawn();
        ledgers[row] = {};
    }
    void check() const {
        for (const auto& [name, member] :
             {std::pair{"turns", &Ledger::turns}, {"latest", &Ledger::latest}, {"total", &Ledger::total}}) {
            std::vector<float> expected;
            expected.reserve(ledgers.size());
            for (const Ledger& ledger : ledgers) expected.push_back(ledger.*member);
            ASSERT_EQ(troop.values(name), expected) << name << " after tick " << troop.world.ticks();
        }
    }

    Troop troop;
    std::vector<Ledger> ledgers;
};

void change_at_random(PacedTroop& paced, std::mt19937& random, std::uint32_t longest) {
    const std::size_t agents = paced.ledgers.size();
    const std::size_t row = random() % agents;
    const auto interval = static_cast<std::uint32_t>(random() % longest + 1);
    switch (random() % 8) {
    case 0: return paced.set_interval(row, interval);
    case 1: return paced.set_paused(row, true);
    case 2: return paced.replace(row);
    case 3: return void(*paced.troop.world.load_bytes(*paced.troop.world.save_bytes()));
    case 4:
        for (std::size_t each = 0; each < agents; ++each) paced.set_paused(each, false);
        return;
    case 5:
        for (std::size_t each = 0; each < agents; ++each) paced.set_interval(each, 1);
        return;
    default:
        for (std::size_t each = 0; each < agents; ++each)
            paced.set_interval(each, row % 2 == 0 ? interval : random() % longest + 1);
    }
}

TEST(Pacing, GivesEachAgentItsTurnsAndAllItsTime) {
    for (const auto& [agents, longest] : {std::pair{5U, 300U}, {70U, 4U}, {600U, 12U}}) {
        std::mt19937 random(agents);
        PacedTroop paced(agents);
        for (int round = 0; round < 60 && !HasFailure(); ++round) {
            change_at_random(paced, random, longest);
            paced.tick(random() % 3 == 0 ? 90 : 2, random() % 4 == 0 ? 0.125F : 0.25F);
            paced.check();
        }
    }
}

TEST(Pacing, GoesOnAsBeforeAfterARestore) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): it is to repeat.
    PacedTroop paced(130);
    for (int round = 0; round < 30 && !HasFailure(); ++round) {
        Snapshot snapshot;
        *paced.troop.world.snapshot(snapshot);
        const std::uint64_t hash = paced.troop.world.hash();
        const std::vector<Ledger> ledgers = paced.ledgers;
        for (std::size_t row = 0; row < ledgers.size(); row += 2)
            paced.set_interval(row, round % 2 == 0 ? 1 : 6);
        paced.set_paused(3, true);
        paced.tick(70, 0.5F);
        *paced.troop.world.restore(snapshot);
        EXPECT_EQ(paced.troop.world.hash(), hash);
        paced.ledgers = ledgers;
        paced.tick(3, 0.25F);
        change_at_random(paced, random, 5);
        paced.tick(round % 3 == 0 ? 4 : 70, 0.25F);
        paced.check();
    }
}

TEST(Pacing, GivesAnAgentThatIsStreamedInItsTime) {
    PacedTroop paced(64);
    const std::vector<std::byte> group = *paced.troop.world.save_group({&paced.troop.agents[1], 1});
    paced.set_interval(0, 2);
    paced.tick(20, 0.25F);
    *paced.troop.world.load_group(group);
    paced.ledgers.emplace_back();
    paced.tick(9, 0.25F);
    paced.check();
}

TEST(Pacing, HoldsAcrossBlocks) {
    PacedTroop paced(17'000);
    for (std::size_t row = 16'000; row < 17'000; ++row) paced.set_interval(row, 3);
    paced.tick(14, 0.25F);
    paced.set_interval(2, 2);
    paced.tick(3, 0.5F);
    paced.check();
}

}  // namespace
}  // namespace formic::testing
