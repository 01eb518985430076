#include "mixed/mixed_game.hpp"

#include "mixed/terrain.hpp"

namespace formic::bench {
namespace {

struct Trip {
    Vec2 goal;
    float pace = 0;
};

struct Walk {
    void start(Task<Trip> task, Vec2 goal, float pace) const { task.data() = {goal, pace}; }
    void update(Task<Trip> task) const {
        const Trip& trip = task.data();
        if (step_toward(position[task.agent()], trip.goal, trip.pace * task.dt())) task.succeed();
    }

    Column<Vec2> position;
};

}  // namespace

struct MixedGame::PlanPath {
    void start(Task<> task, Vec2 /*goal*/) const {
        std::unique_lock lock(game.planner_mutex_, std::defer_lock);
        if (threading == Threading::ThreadSafe) lock.lock();
        game.planner_.ask(task.agent().row, task.token());
    }

    MixedGame& game;
    Threading threading;
};

MixedGame::MixedGame(std::size_t wanted_agents, VectorTarget target, std::uint32_t threads)
    : battle(FORMIC_BENCH_DIR "/mixed", {captains[0], soldiers[0]}, {captains[1], soldiers[1]}, target,
             threads) {
    for (const char* side : soldiers)
        serve(*battle.world.find(side), threads > 1 ? Threading::ThreadSafe : Threading::CallingThread);
    agents = battle.muster(wanted_agents);
}

void MixedGame::tick() {
    planner_.hand_out([](const TaskToken& token) { token.succeed(); });
    *battle.world.tick(1.0 / ticks_a_second);
}

// Apart from the planner, each function touches only the position of the agent that calls it.
void MixedGame::serve(Population& troopers, Threading threading) {
    const Column<Vec2> position = *troopers.column<Vec2>("position");
    *troopers.bind(
        "can_see", [=](Agent self, Vec2 target) { return is_in_sight(position[self], target); }, threading);
    *troopers.bind(
        "find_cover", [=](Agent self, Vec2 threat) { return find_cover(position[self], threat); }, threading);
    *troopers.bind_task("plan_path", PlanPath{*this, threading}, threading);
    *troopers.bind_task("walk_to", Walk{position}, threading);
}

}  // namespace formic::bench
