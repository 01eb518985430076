#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "battle.hpp"
#include "cases.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr double mixed_dt = 1.0 / 30;
constexpr auto mixed_ticks = static_cast<std::size_t>(Battle::seconds * 30);

/// One square metre in 32 blocks the view.
bool is_wall(Vec2 place) {
    const auto cell = [](float metres) {
        return static_cast<std::uint32_t>(static_cast<int>(metres + 1000));
    };
    return sentry::hash(cell(place.x) << 16U ^ cell(place.y)) % 32 == 0;
}

bool is_in_sight(Vec2 from, Vec2 to) {
    const int steps = static_cast<int>(distance(from, to));
    for (int step = 1; step < steps; ++step) {
        if (is_wall(from + (to - from) * (static_cast<float>(step) / static_cast<float>(steps))))
            return false;
    }
    return true;
}

/// The game's side of bench/mixed/trooper.yaml.
class Game {
public:
    void serve(Population& troopers) {
        const Column<Vec2> position = *troopers.column<Vec2>("position");
        *troopers.bind("can_see", [=, this](Agent self, Vec2 target) {
            ++queries;
            return is_in_sight(position[self], target);
        });
        *troopers.bind("find_cover", [=, this](Agent self, Vec2 threat) {
            ++queries;
            const Vec2 away = normalize(position[self] - threat);
            Vec2 cover = position[self] + away * 8;
            for (int tries = 0; tries < 8 && is_in_sight(threat, cover); ++tries) cover += away;
            return cover;
        });
        *troopers.bind_task("plan_path", PlanPath{*this});
        *troopers.bind_task("walk_to", Walk{*this, position});
    }

    /// Paths take from one to four ticks, as they would on another thread.
    void hand_out_paths() {
        std::vector<TaskToken>& ready = planning_[++tick_ % planning_.size()];
        for (const TaskToken& token : ready) token.succeed();
        ready.clear();
    }

    std::size_t queries = 0;
    std::size_t tasks = 0;
    std::size_t arrivals = 0;

private:
    struct PlanPath {
        void start(Task<> task, Vec2 /*goal*/) const {
            const std::size_t ready = game.tick_ + 1 + game.tasks++ % game.planning_.size();
            game.planning_[ready % game.planning_.size()].push_back(task.token());
        }
        Game& game;
    };
    struct Trip {
        Vec2 goal;
        float pace = 0;
    };
    struct Walk {
        void start(Task<Trip> task, Vec2 goal, float pace) const {
            ++game.tasks;
            task.data() = {goal, pace};
        }
        void update(Task<Trip> task) const {
            const Vec2 left = task.data().goal - position[task.agent()];
            const float stride = task.data().pace * task.dt();
            position[task.agent()] += normalize(left) * std::min(stride, length(left));
            if (length(left) > stride) return;
            ++game.arrivals;
            task.succeed();
        }
        Game& game;
        Column<Vec2> position;
    };

    std::array<std::vector<TaskToken>, 4> planning_;
    std::size_t tick_ = 0;
};

/// Nanoseconds for a whole tick.
struct TickTimes {
    Samples mean;
    Samples p99;
};

/// Adds one battle's times, and gives how many agents it had.
std::size_t fight(std::size_t wanted, const Settings& settings, TickTimes& times, Report& report) {
    Game game;
    Battle battle(FORMIC_BENCH_DIR "/mixed", {"red_captain", "red"}, {"blue_captain", "blue"},
                  settings.target);
    for (const char* side : {"red", "blue"}) game.serve(*battle.world.find(side));
    const std::size_t agents = battle.muster(wanted);
    Samples ticks(mixed_ticks);
    for (double& time : ticks) {
        time = nanoseconds_for([&] {
            game.hand_out_paths();
            *battle.world.tick(mixed_dt);
        });
    }
    report.check(battle.some_fell_and_most_did_not(), "some soldiers fell, and most did not");
    report.check(game.queries > agents && game.arrivals > agents && game.tasks > 2 * game.arrivals,
                 "the game answered queries, and tasks both ended and were halted");
    std::sort(ticks.begin(), ticks.end());
    times.mean.push_back(std::reduce(ticks.begin(), ticks.end()) / mixed_ticks);
    times.p99.push_back(ticks[mixed_ticks * 99 / 100]);
    return agents;
}

auto mixed(std::size_t wanted) {
    return [=](const Settings& settings, Report& report) {
        TickTimes times;
        Samples switch_times;
        std::size_t agents = 0;
        for (std::size_t run = 0; run < settings.runs; ++run) {
            // A processor learns the branches of a smaller crowd by heart.
            switch_times.push_back(time_switch(std::max<std::size_t>(wanted, 10'000)));
            agents = fight(wanted, settings, times, report);
        }
        fmt::print("  {} agents{:>22}{:>26}\n", agents, "microseconds a tick", "switch ticks an agent");
        for (const auto& [name, samples] : {std::pair{"mean", times.mean}, {"99th percentile", times.p99}}) {
            fmt::print("  {:<16}{:>16.1f}{:>26.1f}\n", name, median(samples) / 1e3,
                       median_ratio(samples, switch_times) / static_cast<double>(agents));
        }
    };
}

}  // namespace

std::vector<Case> mixed_cases() {
    return {
        {"mixed/100", "the skirmish, with a game that answers queries and runs tasks; 100 agents",
         mixed(100)},
        {"mixed/1k", "the same with 1,000", mixed(1'000)},
        {"mixed/10k", "the same with 10,000", mixed(10'000)},
        {"mixed/100k", "the same with 100,000", mixed(100'000)},
    };
}

}  // namespace formic::bench
