#include "mixed/twin_check.hpp"

namespace formic::bench {
namespace {

// In the order of the twin's enums.
constexpr std::array soldier_states{"regrouping", "advancing", "flanking", "fighting", "fleeing"};
constexpr std::array captain_states{"regrouping", "advancing", "engaged", "retreating"};

std::vector<StateId> states_named(const Population& population, std::span<const char* const> names) {
    std::vector<StateId> states;
    for (const char* name : names) states.push_back(*population.state(name));
    return states;
}

bool soldiers_agree(Population& population, const std::vector<MixedTwin::Soldier>& twins) {
    const std::vector<StateId> states = states_named(population, soldier_states);
    const Column<float> hp = *population.column<float>("hp");
    const Column<Vec2> position = *population.column<Vec2>("position");
    const Column<Vec2> enemy_at = *population.column<Vec2>("enemy_at");
    const Column<Agent> enemy = *population.column<Agent>("enemy");
    const Column<int> enemies = *population.column<int>("enemies");
    const Column<int> friends = *population.column<int>("friends");
    for (std::size_t row = 0; row < twins.size(); ++row) {
        const MixedTwin::Soldier& twin = twins[row];
        const Agent agent = population.agent_at(row);
        if (population.alive(agent) != twin.alive) return false;
        if (!twin.alive) continue;
        const std::uint32_t enemy_row = enemy[agent] == Agent{} ? nobody : enemy[agent].row;
        const bool same = population.is_in(agent, states[static_cast<std::size_t>(twin.state)]) &&
                          hp[agent] == twin.hp && position[agent] == twin.position &&
                          enemy_at[agent] == twin.enemy_at && enemy_row == twin.enemy &&
                          enemies[agent] == twin.enemies && friends[agent] == twin.friends;
        if (!same) return false;
    }
    return true;
}

bool captains_agree(Population& population, const std::vector<MixedTwin::Captain>& twins) {
    const std::vector<StateId> states = states_named(population, captain_states);
    const Column<Vec2> flank_at = *population.column<Vec2>("flank_at");
    for (std::size_t row = 0; row < twins.size(); ++row) {
        const Agent agent = population.agent_at(row);
        if (!population.is_in(agent, states[static_cast<std::size_t>(twins[row].state)])) return false;
        if (flank_at[agent] != twins[row].flank_at) return false;
    }
    return true;
}

}  // namespace

bool agrees_with_twin(MixedGame& game, const MixedTwin& twin) {
    World& world = game.battle.world;
    for (std::size_t side = 0; side < 2; ++side) {
        if (!soldiers_agree(*world.find(MixedGame::soldiers[side]), twin.soldiers(side))) return false;
        if (!captains_agree(*world.find(MixedGame::captains[side]), twin.captains(side))) return false;
    }
    return true;
}

}  // namespace formic::bench
