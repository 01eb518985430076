#include "cases.hpp"
#include "mixed/mixed_game.hpp"
#include "turns.hpp"

namespace formic::bench {
namespace {

/// examples/skirmish, with the members of a `MixedGame`.
struct Skirmish {
    static constexpr std::size_t ticks_a_second = 16;
    static constexpr auto ticks = static_cast<std::size_t>(Battle::seconds * ticks_a_second);

    Skirmish(std::size_t wanted_agents, VectorTarget target, std::uint32_t threads)
        : battle(FORMIC_BENCH_DIR "/../examples/skirmish", {"captain", "soldier"}, {"captain", "soldier"},
                 target, threads),
          agents(battle.muster(wanted_agents)) {}

    void tick() { *battle.world.tick(1.0 / ticks_a_second); }

    Battle battle;
    std::size_t agents;
};

template <class Game>
void two_threads_against_one(const Settings& settings, Report& report) {
    constexpr std::size_t agents = 10'000;
    RunTimes times;
    bool equal = true;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        Game one(agents, settings.target, 1);
        Game two(agents, settings.target, 2);
        Turns turns;
        for (std::size_t tick = 0; tick < Game::ticks; ++tick)
            turns.play([&] { one.tick(); }, [&] { two.tick(); });
        times.add(turns, one.agents);
        equal = equal && one.battle.world.hash() == two.battle.world.hash();
    }
    report.standings({{"1 thread", times.baseline}, {"2 threads", times.subject, equal}});
    report.at_least(1.6, times.speed(), "speed of two threads vs one");
}

}  // namespace

std::vector<Case> thread_cases() {
    return {
        {"threads/skirmish", "10,000 agents of examples/skirmish on one thread and on two",
         two_threads_against_one<Skirmish>},
        {"threads/mixed", "10,000 agents of the mixed game, whose host functions are thread-safe",
         two_threads_against_one<MixedGame>},
    };
}

}  // namespace formic::bench
