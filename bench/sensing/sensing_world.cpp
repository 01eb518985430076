#include "sensing/sensing_world.hpp"

#include <string>

#include <fmt/core.h>

#include "peers/grid.hpp"

namespace formic::bench {

SensingWorld::SensingWorld(Role role, const Layout& layout, VectorTarget target)
    : role_(role), world_(make_world({}, target)) {
    constexpr std::array role_names{"scout", "hunter", "flier"};
    std::vector<std::string> paths;
    for (const char* color : {"red", "blue"}) {
        paths.push_back(fmt::format("{}/sensing/{}_{}.yaml", FORMIC_BENCH_DIR, color,
                                    role_names[static_cast<std::size_t>(role)]));
    }
    const std::vector<Program> programs = *load_all(paths);
    for (std::size_t side = 0; side < 2; ++side) sides_[side].population = &*world_.add(programs[side]);

    for (std::size_t side = 0; side < 2; ++side) {
        Population& population = *sides_[side].population;
        const std::vector<Agent> agents = *population.create(layout.sides[side].size());
        for (const Agent agent : agents) place(population, agent, layout.sides[side][agent.row]);
        sides_[side].enemy = *population.column<Agent>("enemy");
        if (role != Role::Hunter) sides_[side].friends = *population.column<int>("friends");
    }
    *world_.start();
}

SensingWorld::Sensed SensingWorld::sensed(std::size_t side, std::size_t row) const {
    const Agent enemy = sides_[side].enemy.span()[row];
    return {enemy == Agent{} ? nobody : enemy.row,
            role_ == Role::Hunter ? 0 : sides_[side].friends.span()[row]};
}

std::vector<Vec3> SensingWorld::positions(std::size_t side) const {
    Population& population = *sides_[side].population;
    if (role_ == Role::Flier) {
        const std::span<Vec3> column = population.column<Vec3>("position")->span();
        return {column.begin(), column.end()};
    }
    const std::span<Vec2> column = population.column<Vec2>("position")->span();
    std::vector<Vec3> all;
    all.reserve(column.size());
    for (const Vec2 position : column) all.push_back({position.x, position.y, 0});
    return all;
}

void SensingWorld::place(Population& population, Agent agent, const Placement& placement) const {
    const auto vector = [&](Vec3 v) { return role_ == Role::Flier ? Value(v) : Value(Vec2{v.x, v.y}); };
    *population.set(agent, "position", vector(placement.position));
    *population.set(agent, "velocity", vector(placement.velocity));
    *population.set(agent, "home", vector(placement.home));
    *population.set(agent, "roam", placement.roam);
    if (placement.sight != Placement{}.sight) {
        *population.set(agent, "sight", placement.sight);
        *population.set(agent, "earshot", placement.earshot);
    }
    if (role_ == Role::Hunter) {
        *population.set(agent, "hp", placement.hp);
        *population.set(agent, "armor", placement.armor);
    }
}

}  // namespace formic::bench
