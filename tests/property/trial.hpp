#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "property/behavior_writer.hpp"
#include "property/lockstep.hpp"
#include "property/seeds.hpp"

namespace formic::property {

struct Range {
    std::size_t least = 0;
    std::size_t most = 0;

    std::size_t roll(Dice& dice) const { return dice.between(least, most); }
};

/// A kind of run. The runtime takes different paths for different sizes.
struct Profile {
    std::uint64_t seeds = 0;
    Range ants;
    Range bees;
    Range states;
    double common_share = 0.15;  ///< See BehaviorShape.
    double feature_share = 0;
    bool trees = false;
    bool squads = false;
    bool sensing = false;
    bool archetypes = false;
    bool coordination = false;
    std::size_t ticks = 0;
    std::size_t stride = 1;  ///< See Lockstep.
};

/// Two random behaviours that share a world.
Files write_behaviors(Dice& dice, const Profile& profile);
/// In the order of `behavior_names`. Throws if they have errors.
std::vector<LoadedBehavior> load_behaviors(const Files& files);
std::string listing(const Files& files);

/// Plays a random game with two random behaviours. Gives the first difference and the behaviours, or nothing.
std::string run_trial(std::uint64_t seed, const Profile& profile, std::span<const Setup> setups,
                      Evidence& evidence);

}  // namespace formic::property
