#include "property/trial.hpp"

#include <unistd.h>

#include <array>
#include <bit>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include "property/behavior_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

constexpr std::size_t most_new_agents_a_tick = 40;

Result<std::vector<formats::LoadedBehavior>> load(std::span<const std::string> texts) {
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("formic-property-{}", getpid());
    std::filesystem::create_directory(folder);
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        paths.push_back(folder / fmt::format("{}.yaml", behavior_names[i]));
        std::ofstream(paths.back()) << texts[i];
    }
    auto behaviors = formats::load_behaviors(paths);
    std::filesystem::remove_all(folder);
    return behaviors;
}

/// Does at random what a game does between ticks.
class Game {
public:
    Game(Dice& dice, Lockstep& worlds) : dice_(dice), worlds_(worlds), overrides_params_(dice.chance(0.6)) {}

    void populate(std::span<const std::size_t> sizes) {
        for (std::size_t population = 0; population < sizes.size(); ++population)
            create(population, sizes[population]);
        for (std::size_t population = 0; population < sizes.size(); ++population) write_inputs(population, 1);
        worlds_.start();
    }

    void play_frame() {
        for (std::size_t population = 0; population < behavior_names.size(); ++population) {
            if (dice_.chance(0.3)) despawn_some(population);
            if (dice_.chance(0.3)) spawn_some(population);
            if (dice_.chance(0.2)) create(population, dice_.between(1, churn(population)));
            if (dice_.chance(0.2)) worlds_.set_param(population, setting(Role::Param));
            if (dice_.chance(0.3)) set_on_someone(population, Role::Var);
            if (overrides_params_ && dice_.chance(0.2)) set_on_someone(population, Role::Param);
            write_inputs(population, 0.25);
        }
        if (dice_.chance(0.3)) worlds_.set_global(setting(Role::Global));
        if (dice_.chance(0.3)) worlds_.start();
        worlds_.tick(
            dice_.one_of<double>({1.0 / 60, 1.0F / 30, 1.0 / 64, 0.05, 0.1F, 0, 0.7, dice_.unit() / 10}));
    }

private:
    [[nodiscard]] std::size_t churn(std::size_t population) const {
        return std::min(worlds_.rows(population) / 8 + 1, most_new_agents_a_tick / 2);
    }

    void create(std::size_t population, std::size_t count) {
        for (const Agent agent : worlds_.create(population, count)) remember(population, agent);
    }

    void spawn_some(std::size_t population) {
        for (std::size_t left = dice_.between(1, churn(population)); left > 0; --left) {
            std::vector values{setting(Role::Input), setting(Role::Var)};
            if (overrides_params_ && dice_.chance(0.1)) values.push_back(setting(Role::Param));
            remember(population, worlds_.spawn(population, values));
        }
    }

    void despawn_some(std::size_t population) {
        for (std::size_t left = dice_.between(1, 2 * churn(population)); left > 0; --left) {
            if (const Agent agent = someone(population); agent != Agent{}) worlds_.despawn(population, agent);
        }
    }

    void set_on_someone(std::size_t population, Role role) {
        if (const Agent agent = someone(population); agent != Agent{})
            worlds_.set(population, agent, setting(role));
    }

    // Floats change in every frame, so that conditions flip.
    void write_inputs(std::size_t population, double share_of_others) {
        std::vector<Value> values(worlds_.rows(population));
        for (const Slot& slot : slots) {
            if (slot.role() != Role::Input || (slot.sort() != 'f' && !dice_.chance(share_of_others)))
                continue;
            for (Value& value : values) value = input(slot, population);
            worlds_.write_input(population, slot.name, values);
        }
    }

    // A column can hold any NaN, but code must store only the one.
    Value input(const Slot& slot, std::size_t population) {
        if (slot.sort() == 'f' && dice_.chance(0.005)) return std::bit_cast<float>(0xFFC01234U);
        return value_for(slot, population);
    }

    NamedValue setting(Role role) {
        const Slot* slot = &dice_.pick(slots);
        while (slot->role() != role) slot = &dice_.pick(slots);
        return {slot->name, value_for(*slot, dice_.below(2))};
    }

    // Handles are mostly of the declared kind, but may be stale, foreign or none.
    Value value_for(const Slot& slot, std::size_t population) {
        if (slot.type() != Type::Agent || dice_.chance(0.1)) return dice_.value(slot.type());
        const bool own_kind = (slot.sort() == 'k') == dice_.chance(0.9);
        const std::vector<Agent>& known = handles_[own_kind ? population : 1 - population];
        return known.empty() ? Agent{} : dice_.pick(known);
    }

    Agent someone(std::size_t population) {
        return worlds_.agent_at(population, dice_.below(worlds_.rows(population)));
    }

    void remember(std::size_t population, Agent agent) {
        if (worlds_.follows(agent)) handles_[population].push_back(agent);
    }

    Dice& dice_;
    Lockstep& worlds_;
    bool overrides_params_;
    std::array<std::vector<Agent>, behavior_names.size()> handles_;
};

}  // namespace

std::string run_trial(std::uint64_t seed, const Profile& profile, std::span<const Setup> setups,
                      Evidence& evidence) {
    Dice dice(seed * 1'000'003 + profile.ants.most);
    const auto roll = [&](Range range) { return dice.between(range.least, range.most); };
    const std::array texts{write_behavior(dice, 0, {roll(profile.states), profile.common_share}),
                           write_behavior(dice, 1, {roll(profile.states), profile.common_share})};
    const std::array sizes{roll(profile.ants), roll(profile.bees)};
    const std::size_t growth = profile.ticks * most_new_agents_a_tick;

    std::size_t tick = 0;
    try {
        const auto behaviors = load(texts);
        if (!behaviors) throw std::runtime_error(behaviors.error().message());
        Lockstep worlds(seed, *behaviors, setups, std::array{sizes[0] + growth, sizes[1] + growth},
                        profile.stride, evidence);
        Game game(dice, worlds);
        game.populate(sizes);
        while (++tick <= profile.ticks) game.play_frame();
    } catch (const std::exception& failure) {
        return fmt::format("FORMIC_SEED={}, {} agents, tick {}: {}\n---\n{}", seed, fmt::join(sizes, " and "),
                           tick, failure.what(), fmt::join(texts, "---\n"));
    }
    return {};
}

}  // namespace formic::property
