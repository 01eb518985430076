#include "battle.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr std::size_t red_soldiers = 8;
constexpr std::size_t blue_soldiers = 5;
constexpr std::size_t agents_a_field = red_soldiers + blue_soldiers + 2;
constexpr float field_width = 100;

}  // namespace

Battle::Battle(std::string_view folder, Side red, Side blue, VectorTarget target, std::uint32_t threads)
    : world(make_world({.seed = battle_seed, .threads = threads}, target)),
      red_(std::move(red)),
      blue_(std::move(blue)) {
    std::vector<std::string> paths;
    for (const std::string& name : {red_.captain, red_.soldier, blue_.captain, blue_.soldier}) {
        const std::string path = fmt::format("{}/{}.yaml", folder, name);
        if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    const std::vector<Program> programs = *load_all(paths);
    for (const Program& program : programs) *world.add(program);
}

std::size_t Battle::muster(std::size_t agents) {
    const auto fields = static_cast<std::uint32_t>((agents + agents_a_field / 2) / agents_a_field);
    const auto columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(fields)));
    for (std::uint32_t field = 0; field < fields; ++field) {
        const std::uint32_t row = field / columns;
        const Vec2 red_camp{field_width * static_cast<float>(field % columns),
                            field_width * static_cast<float>(row)};
        // The camps are at different distances, so that the fields are not in step.
        const Vec2 blue_camp{red_camp.x + static_cast<float>(16 + sentry::hash(field) % 24), red_camp.y};
        armies_[0].push_back(muster_squad(red_, red_soldiers, red_camp, blue_camp));
        armies_[1].push_back(muster_squad(blue_, blue_soldiers, blue_camp, red_camp));
    }
    *world.start();
    mustered_ = soldiers();
    return fields * agents_a_field;
}

bool Battle::some_fell_and_most_did_not() {
    return soldiers() < mustered_ && soldiers() > mustered_ / 2;
}

Squad Battle::muster_squad(const Side& side, std::size_t count, Vec2 camp, Vec2 objective) {
    Population& captains = *world.find(side.captain);
    const Agent captain = captains.create(1)->front();
    if (red_.captain == blue_.captain)
        *captains.set(captain, "faction", Symbol(&side == &red_ ? "red" : "blue"));
    *captains.set(captain, "camp", camp);
    *captains.set(captain, "objective", objective);
    const std::vector<Agent> squad = *world.find(side.soldier)->create(count);
    for (const Agent soldier : squad) *world.join(soldier, captain);
    return {camp, objective, squad};
}

std::size_t Battle::soldiers() {
    return world.find(red_.soldier)->size() +
           (blue_.soldier != red_.soldier ? world.find(blue_.soldier)->size() : 0);
}

}  // namespace formic::bench
