#include "property/trial.hpp"

#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include "property/behavior_writer.hpp"
#include "property/game.hpp"

namespace formic::property {
namespace {

Result<std::vector<formats::LoadedBehavior>> load(const Files& files) {
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("formic-property-{}", getpid());
    std::filesystem::create_directory(folder);
    std::vector<std::string> paths;
    for (const auto& [name, text] : files) std::ofstream(folder / name) << text;
    for (const std::string_view name : behavior_names) paths.push_back(folder / fmt::format("{}.yaml", name));
    auto behaviors = formats::load_behaviors(paths);
    std::filesystem::remove_all(folder);
    return behaviors;
}

}  // namespace

std::string run_trial(std::uint64_t seed, const Profile& profile, std::span<const Setup> setups,
                      Evidence& evidence) {
    Dice dice(seed * 1'000'003 + profile.ants.most);
    const auto roll = [&](Range range) { return dice.between(range.least, range.most); };
    const auto traits_of = [&](std::size_t which) {
        return Traits(dice, which,
                      {roll(profile.states), profile.common_share, profile.feature_share, profile.stride > 1,
                       profile.trees});
    };
    std::array traits{traits_of(0), traits_of(1)};
    if (profile.squads) form_squads(dice, traits);
    if (profile.sensing) give_senses(dice, traits);
    Files files = write_behavior(dice, traits[0], traits[1]);
    files.merge(write_behavior(dice, traits[1], traits[0]));
    const std::array sizes{roll(profile.ants), roll(profile.bees)};

    std::size_t tick = 0;
    try {
        const auto behaviors = load(files);
        if (!behaviors) throw std::runtime_error(behaviors.error().message());
        Lockstep worlds(seed, *behaviors, setups, profile.stride, evidence);
        Game game(dice, worlds, profile.feature_share == 0);
        game.populate(sizes);
        while (++tick <= profile.ticks) game.play_frame();
        if (profile.trees) worlds.close_tasks();
    } catch (const std::exception& failure) {
        std::string report = fmt::format("FORMIC_SEED={}, {} agents, tick {}: {}\n", seed,
                                         fmt::join(sizes, " and "), tick, failure.what());
        for (const auto& [name, text] : files) report += fmt::format("--- {}\n{}", name, text);
        return report;
    }
    return {};
}

}  // namespace formic::property
