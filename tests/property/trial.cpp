#include "property/trial.hpp"

#include <array>

#include <fmt/format.h>

#include "loader/library.hpp"
#include "property/base_writer.hpp"
#include "property/game.hpp"
#include "support/temporary_folder.hpp"

namespace formic::property {

Files write_behaviors(Dice& dice, const Profile& profile) {
    const auto traits_of = [&](std::size_t which) {
        return Traits(
            dice, which,
            {profile.states.roll(dice), profile.common_share, profile.feature_share, profile.stride > 1,
             profile.trees, profile.archetypes, profile.ants.most > 50, profile.coordination});
    };
    std::array traits{traits_of(0), traits_of(1)};
    if (profile.squads) form_squads(dice, traits);
    if (profile.sensing) give_senses(dice, traits);
    Files files;
    std::vector<Callable> inherited;
    if (profile.archetypes) inherited = write_bases(dice, make_archetypes(dice, traits), files);
    files.merge(write_behavior(dice, traits[0], traits[1], inherited));
    files.merge(write_behavior(dice, traits[1], traits[0], inherited));
    return files;
}

std::vector<LoadedBehavior> load_behaviors(const Files& files) {
    const testing::TemporaryFolder folder;
    for (const auto& [name, text] : files) testing::overwrite(folder / name, text);
    loader::Library library(std::vector<formats::Draft>{});
    for (const std::string_view name : behavior_names)
        library.add_file(folder / fmt::format("{}.yaml", name));
    const auto programs = library.compile_all();
    if (!programs) throw std::runtime_error(programs.error().message());

    std::vector<model::Behavior> bases;
    for (const std::string_view name : base_names) {
        const std::string file = fmt::format("{}.yaml", name);
        if (!files.contains(file)) continue;
        library.add_file(folder / file);
        bases.push_back(library.model_of(behavior_names.size() + bases.size()).value());
    }
    std::vector<LoadedBehavior> behaviors;
    for (const Program& program : *programs)
        behaviors.push_back({*library.model_of(behaviors.size()), program, bases});
    return behaviors;
}

std::string listing(const Files& files) {
    std::string all;
    for (const auto& [name, text] : files) all += fmt::format("--- {}\n{}", name, text);
    return all;
}

std::string run_trial(std::uint64_t seed, const Profile& profile, std::span<const Setup> setups,
                      Evidence& evidence) {
    Dice dice(seed * 1'000'003 + profile.ants.most);
    const Files files = write_behaviors(dice, profile);
    const std::array sizes{profile.ants.roll(dice), profile.bees.roll(dice)};

    const std::string all = listing(files);
    const auto has = [&](std::string_view text) { return all.find(text) != std::string::npos; };
    if (has("\nextend:")) evidence.saw("an extended state");
    if (has("winged]")) evidence.saw("several bases");
    if (has("abstract:")) evidence.saw("something abstract");
    if (has(fmt::format("{}()", replaced))) evidence.saw("a replaced function");
    if (has(fmt::format("check: {}", replaced))) evidence.saw("a replaced subtree");

    std::size_t tick = 0;
    try {
        const auto behaviors = load_behaviors(files);
        Lockstep worlds(seed, behaviors, setups, profile.stride, evidence);
        Game game(dice, worlds, profile.feature_share == 0);
        game.populate(sizes);
        while (++tick <= profile.ticks) game.play_frame();
        if (profile.trees) worlds.close_tasks();
    } catch (const std::exception& failure) {
        return fmt::format("FORMIC_SEED={}, {} agents, tick {}: {}\n{}", seed, fmt::join(sizes, " and "),
                           tick, failure.what(), all);
    }
    return {};
}

}  // namespace formic::property
