// What the tests of saves and of recordings share.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include <fmt/core.h>

#include "property/comparison.hpp"
#include "property/editor.hpp"
#include "property/match.hpp"
#include "property/trial.hpp"
#include "support/forgery.hpp"

namespace formic::property {

inline Profile every_feature(std::uint64_t seeds) {
    return {.seeds = std::max<std::uint64_t>(seeds / seed_divisor, 2),
            .ants = {1, 20},
            .bees = {1, 8},
            .states = {2, 9},
            .feature_share = 0.9,
            .trees = true,
            .squads = true,
            .sensing = true,
            .archetypes = true,
            .ticks = 16};
}

inline Profile with_coordination(std::uint64_t seeds) {
    Profile profile = every_feature(seeds);
    profile.ants = {4, 16};
    profile.bees = {1, 4};
    profile.coordination = true;
    return profile;
}

inline void demand(bool holds, const std::string& what) {
    if (!holds) throw Difference(what);
}

/// One seed's behaviours and game, and dice for what the test does to them.
struct Session {
    Session(std::uint64_t number, const Profile& kind) : seed(number), profile(kind) {}

    Files write() {
        Profile mix = profile;
        for (bool* feature : {&mix.trees, &mix.squads, &mix.sensing, &mix.archetypes})
            *feature = *feature && (profile.seeds == 1 || dice.chance(0.6));
        mix.trees = mix.trees || profile.coordination;
        return write_behaviors(dice, mix);
    }
    Setup any_setup() {
        return {.threads = dice.one_of({1U, 2U, 3U}),
                .shuffled_jobs = dice.chance(0.5),
                .threading = dice.one_of({Threading::CallingThread, Threading::ThreadSafe}),
                .batches = dice.chance(0.5),
                .adds_backwards = dice.chance(0.5)};
    }
    /// A frame has some tens of calls, and as many as half a population's rows.
    bool now_and_then() { return dice.chance(0.6 / static_cast<double>(30 + sizes[0] + sizes[1])); }
    void play(Match& match) const { match.play(sizes, profile.ticks); }

    /// Plays the game once as it is, and once with what `prepare` sets up. Both must end each tick alike.
    void expect_no_effect(const std::function<void(Match&)>& prepare) const {
        Match unbroken(seed, behaviors, {});
        play(unbroken);
        Match match(seed, behaviors, {});
        prepare(match);
        play(match);
        for (std::size_t i = 0; i < profile.ticks; ++i) {
            const TickEnd& is = match.tick_ends.at(i);
            const TickEnd& should = unbroken.tick_ends[i];
            demand(is.calls == should.calls, fmt::format("the host calls differ in tick {}", should.tick));
            demand(is.hash == should.hash && is.user_values == should.user_values && is.tick == should.tick,
                   fmt::format("tick {} differs", should.tick));
        }
        match.close();
    }

    /// The same, with `interruption` now and then. Its own ticks do not count.
    void expect_no_effect_of(const std::function<void(Match&)>& interruption) {
        expect_no_effect([&](Match& match) {
            match.after_call = [&] {
                const bool crowd_has_ticked = sizes[0] > 1000 && interruptions < match.tick_ends.size();
                if (!crowd_has_ticked && !now_and_then()) return;
                const std::uint64_t hash = match.world().hash();
                const std::size_t ticks = match.tick_ends.size();
                interruption(match);
                match.tick_ends.resize(ticks);
                demand(match.world().hash() == hash,
                       fmt::format("the hash has changed after tick {}", ticks));
                ++interruptions;
            };
        });
    }

    std::uint64_t seed;
    Profile profile;
    Dice dice{seed * 7919};
    std::array<std::size_t, 2> sizes{profile.ants.roll(dice), profile.bees.roll(dice)};
    Files files = write();
    Behaviors behaviors = load_behaviors(files);
    Editor editor{dice};
    std::size_t interruptions = 0;
};

/// False if it has run too few seeds to have tried everything.
inline bool for_each_session(const Profile& profile, const std::function<void(Session&)>& test) {
    const Seeds seeds = seeds_of(profile.seeds);
    std::size_t interruptions = 0;
    for (std::uint64_t seed = seeds.first; seed <= seeds.last; ++seed) {
        Session session(seed, profile);
        try {
            test(session);
        } catch (const std::exception& failure) {
            ADD_FAILURE() << "FORMIC_SEED=" << seed << ": " << failure.what() << "\n"
                          << session.editor.story() << (seeds.picked ? listing(session.files) : "");
        }
        interruptions += session.interruptions;
    }
    if (seeds.picked) return false;
    EXPECT_GE(interruptions, seeds.last);
    return seeds.last >= profile.seeds * seed_divisor;
}

/// Changes a few bytes of one of its parcels, and makes the checksums fit.
inline std::string forge(testing::Forgery forgery, Dice& dice) {
    std::string& body = forgery.bodies[dice.below(forgery.bodies.size())];
    for (std::size_t left = dice.between(1, 2); left > 0 && !body.empty(); --left) {
        char& byte = body[dice.below(body.size())];
        byte = static_cast<char>(byte + dice.one_of({1, -1, 2, -2, 4, -byte}));
    }
    return forgery.file();
}

}  // namespace formic::property
