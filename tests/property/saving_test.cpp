// Random games are saved, rolled back, reloaded, recorded and explained, between any two calls of the game.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include <formic/replay.hpp>

#include "property/comparison.hpp"
#include "property/editor.hpp"
#include "property/match.hpp"
#include "property/trial.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::property {
namespace {

Profile every_feature(std::uint64_t seeds) {
    return {.seeds = std::max<std::uint64_t>(seeds / seed_divisor, 2),
            .ants = {1, 20},
            .bees = {1, 8},
            .states = {2, 9},
            .feature_share = 0.9,
            .trees = true,
            .squads = true,
            .sensing = true,
            .ticks = 16};
}

const Profile two_blocks{.seeds = 1,
                         .ants = {16'500, 17'000},
                         .bees = {20, 100},
                         .states = {3, 5},
                         .feature_share = 5,
                         .trees = true,
                         .ticks = 3,
                         .stride = 2};

void demand(bool holds, const std::string& what) {
    if (!holds) throw Difference(what);
}

/// One seed's behaviours and game, and dice for what the test does to them.
struct Session {
    Session(std::uint64_t number, const Profile& kind) : seed(number), profile(kind) {}

    Files write() {
        Profile mix = profile;
        for (bool* feature : {&mix.trees, &mix.squads, &mix.sensing})
            *feature = *feature && (profile.seeds == 1 || dice.chance(0.6));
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
            const Moment& is = match.moments.at(i);
            const Moment& should = unbroken.moments[i];
            demand(is.calls == should.calls, fmt::format("the host calls differ in tick {}", should.tick));
            demand(is.hash == should.hash && is.tick == should.tick,
                   fmt::format("tick {} differs", should.tick));
        }
        match.close();
    }

    /// The same, with `interruption` now and then. Its own ticks do not count.
    void expect_no_effect_of(const std::function<void(Match&)>& interruption) {
        expect_no_effect([&](Match& match) {
            match.after_call = [&] {
                const bool crowd_has_ticked = sizes[0] > 1000 && interruptions < match.moments.size();
                if (!crowd_has_ticked && !now_and_then()) return;
                const std::uint64_t hash = match.world().hash();
                const std::size_t ticks = match.moments.size();
                interruption(match);
                match.moments.resize(ticks);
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
bool for_each_session(const Profile& profile, const std::function<void(Session&)>& test) {
    const Seeds seeds = seeds_of(profile);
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
    return seed_divisor == 1;
}

void move_to_a_new_world(Session& session) {
    session.expect_no_effect_of([&](Match& match) {
        const Match::SaveGame saved = match.save();
        match.replace_engine(session.behaviors, session.any_setup());
        match.load(saved);
    });
}

void roll_back(Session& session) {
    session.expect_no_effect_of([&](Match& match) {
        const auto restore = match.snapshot();
        for (std::size_t times = session.dice.between(1, 2); times > 0; --times) {
            match.stray(session.dice.below(1000), session.dice.between(1, 2));
            restore();
        }
    });
}

void reload_unchanged(Session& session) {
    const Behaviors again = load_behaviors(session.files);
    session.expect_no_effect_of([&](Match& match) {
        Behaviors next = match.behaviors();
        const std::size_t which = session.dice.below(2);
        next[which] = session.dice.chance(0.5) ? again[which] : session.behaviors[which];
        const Migration migration = match.reload(next);
        const auto kept = [](const Change& change) { return change.fate == Change::Fate::Kept; };
        demand(std::ranges::all_of(migration.changes, kept), migration.message());
    });
}

TEST(AnUnbrokenRun, IsMatchedInANewWorldWithOtherThreads) {
    for_each_session(every_feature(20), move_to_a_new_world);
}

TEST(AnUnbrokenRun, IsMatchedAfterLoadingIntoTheSameWorld) {
    for_each_session(every_feature(10), [](Session& session) {
        session.expect_no_effect_of([&](Match& match) {
            const Match::SaveGame saved = match.save();
            match.stray(session.dice.below(1000), session.dice.below(3));
            match.load(saved);
        });
    });
}

TEST(AnUnbrokenRun, IsMatchedAfterARollback) {
    for_each_session(every_feature(20), roll_back);
}

TEST(AnUnbrokenRun, IsMatchedAfterReloadingTheSameBehaviour) {
    for_each_session(every_feature(15), reload_unchanged);
}

TEST(AnUnbrokenRun, IsMatchedInSeveralBlocks) {
    for (const auto test : {move_to_a_new_world, roll_back, reload_unchanged})
        for_each_session(two_blocks, test);
}

std::size_t check_explanation(const World& world, Agent agent) {
    std::multiset<std::string_view> fired;
    std::multiset<std::string_view> traced;
    for (const TransitionTest& test : world.explanation()) {
        if (test.verdict == TransitionTest::Verdict::Fired) fired.insert(test.cause);
    }
    for (const TraceEntry& entry : world.trace()) {
        if (entry.agent == agent) traced.insert(entry.cause);
    }
    demand(fired == traced,
           fmt::format("in tick {}, row {} has fired {} but traced {}", world.ticks(), agent.row,
                       ::testing::PrintToString(fired), ::testing::PrintToString(traced)));
    return fired.size();
}

TEST(AnUnbrokenRun, IsMatchedWhileAnAgentIsExplained) {
    for_each_session(every_feature(20), [](Session& session) {
        Agent followed;
        session.expect_no_effect([&](Match& match) {
            match.after_tick = [&] {
                session.interruptions += check_explanation(match.world(), followed);
                followed = match.someone(session.dice, session.dice.below(2));
                *match.world().explain(followed);
            };
        });
    });
}

Behaviors next_version(Session& session, Match& match) {
    match.edited = true;
    return session.dice.chance(0.15) ? load_behaviors(session.write())
                                     : session.editor.edit(match.behaviors());
}

// `change` brings the world to the next version.
void expect_edits_to_be_survived(const std::function<void(Session&, Match&)>& change) {
    Editor::Tally tally = Editor::no_edits();
    const bool complete = for_each_session(every_feature(20), [&](Session& session) {
        Match match(session.seed, session.behaviors, session.any_setup());
        match.after_tick = [&] {
            match.check_states();
            if (!session.dice.chance(0.3)) return;
            change(session, match);
            match.check_states();
            ++session.interruptions;
        };
        session.play(match);
        match.close();
        for (const auto& [kind, count] : session.editor.tally) tally[kind] += count;
    });
    for (const auto& [kind, count] : tally) EXPECT_TRUE(count > 0 || !complete) << "never tried: " << kind;
}

TEST(RandomEdits, AreSurvivedByAReload) {
    expect_edits_to_be_survived([](Session& session, Match& match) {
        if (session.dice.chance(0.3)) match.create(session.dice.below(2), 2);
        match.reload(next_version(session, match));
    });
}

TEST(RandomEdits, AreSurvivedByAnOlderSave) {
    expect_edits_to_be_survived([](Session& session, Match& match) {
        const Match::SaveGame saved = match.save();
        const Behaviors next = next_version(session, match);
        session.dice.chance(0.7) ? match.replace_engine(next, session.any_setup()) : void(match.reload(next));
        match.load(saved);
    });
}

/// Changes a few bytes of one of its parcels, and makes the checksums fit.
std::string forge(testing::Forgery forgery, Dice& dice) {
    std::string& body = forgery.bodies[dice.below(forgery.bodies.size())];
    for (std::size_t left = dice.between(1, 2); left > 0 && !body.empty(); --left) {
        char& byte = body[dice.below(body.size())];
        byte = static_cast<char>(byte + dice.one_of({1, -1, 2, -2, 4, -byte}));
    }
    return forgery.file();
}

TEST(AForgedSave, IsRefusedOrLeavesLegalConfigurations) {
    for_each_session(every_feature(5), [](Session& session) {
        Match match(session.seed, session.behaviors, {});
        session.play(match);
        const std::vector<std::byte> bytes = match.save().bytes;
        const testing::Forgery honest({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        for (int attempt = 0; attempt < 60; ++attempt) {
            const std::string file = forge(honest, session.dice);
            if (!match.world().load_bytes(std::as_bytes(std::span(file)))) continue;
            ++session.interruptions;
            match.check_states();
            for (int tick = 0; tick < 3; ++tick) match.world().tick(0.3);
            match.check_states();
            match.despawn_everyone();
        }
    });
}

/// Makes host functions do all that they may to their world.
void meddle(Match& match, Dice& dice) {
    for (std::size_t own = 0; own < behavior_names.size(); ++own) {
        match.engine().logs[own].side_effect = [&match, &dice, own](Agent caller) {
            const bool keeps_to_itself = match.engine().setup.threading == Threading::ThreadSafe;
            const std::size_t which = keeps_to_itself ? own : dice.below(2);
            const Agent other = keeps_to_itself ? caller : match.someone(dice, which);
            Population& population = *match.engine().populations[which];
            const std::vector<EventId>& events = match.events(which);
            const std::size_t deed = dice.below(60);
            if (deed < 6) population.set(other, dice.one_of({"vf0", "if1"}), dice.number());
            if (auto column = population.column<std::int32_t>("vi0"); column && deed < 10) ++(*column)[other];
            if (deed == 10 && population.size() < 40) {
                const Result<Agent> child = population.spawn({{"fuel", 2}});
                if (child && dice.chance(0.5)) match.world().join(*child, caller);
            }
            if (deed == 11) population.despawn(other);
            if (deed == 12) dice.chance(0.7) ? match.world().join(caller, other) : match.world().leave(other);
            if (deed < 13 || deed > 17 || events.empty()) return;
            const EventId event = dice.pick(events);
            if (deed < 16)
                population.send(other, event, {}, {.sender = caller, .delay = dice.one_of({0.0, 0.1})});
            if (deed == 16) population.cancel(other, event);
            if (deed == 17 && dice.chance(0.2)) population.broadcast(event);
        };
    }
}

/// Gives the number of ticks that came before the recording.
std::size_t record_a_game(Session& session, Match& match, const std::string& path) {
    Dice& dice = session.dice;
    std::optional<std::size_t> unrecorded;
    bool strays = false;
    meddle(match, dice);
    match.after_call = [&] {
        if (!session.now_and_then()) return;
        if (!unrecorded) {
            unrecorded = match.moments.size();
            return *match.world().record(path, {.keyframe_interval = dice.one_of({1U, 4U, 600U}),
                                                .detailed_rows = dice.one_of({0U, 3U, 1024U})});
        }
        ++session.interruptions;
        const std::size_t deed = dice.below(4);
        if (deed == 0) return match.engine().bind(dice.below(2));
        if (deed == 1) return void(match.reload(match.behaviors()));
        const std::function<void()> go_back =
            deed == 2 ? match.snapshot() : [&match, saved = match.save()] { match.load(saved); };
        strays = true;
        match.stray(dice.below(1000), dice.below(3));
        strays = false;
        go_back();
    };
    match.after_tick = [&] {
        if (strays || !dice.chance(0.05)) return;
        match.edited = true;
        match.reload(load_behaviors(session.write()));
    };
    session.play(match);
    if (unrecorded) *match.world().stop_recording();
    return unrecorded.value_or(match.moments.size());
}

TEST(ARandomGame, ReplaysWithNoDifference) {
    for_each_session(every_feature(15), [](Session& session) {
        const testing::TemporaryFolder folder;
        auto setup = session.any_setup();
        setup.shuffled_jobs = true;  // The host functions share dice.
        Match match(session.seed, session.behaviors, setup);
        const std::size_t unrecorded = record_a_game(session, match, folder / "game.rec");
        if (unrecorded == match.moments.size()) return;

        Result<Replay> replay = Replay::open(folder / "game.rec");
        demand(static_cast<bool>(replay), replay ? "" : replay.error().message());
        const auto arrives = [&](const Status& status, std::uint64_t tick, std::uint64_t hash) {
            demand(static_cast<bool>(status), status ? "" : status.error().message());
            demand(replay->world().ticks() == tick && replay->world().hash() == hash,
                   fmt::format("tick {} is not as it was", tick));
        };
        std::map<std::uint64_t, std::uint64_t> latest_hashes;
        for (const Moment& moment : std::span(match.moments).subspan(unrecorded)) {
            arrives(replay->step(), moment.tick, latest_hashes[moment.tick] = moment.hash);
        }
        if (!replay->finished()) arrives(replay->step(), match.world().ticks(), match.world().hash());
        demand(replay->finished() && !replay->cut_short(), "it does not end with the game");
        for (int seeks = 0; seeks < 4; ++seeks) {
            const auto [tick, hash] = *std::next(
                latest_hashes.begin(), static_cast<std::ptrdiff_t>(session.dice.below(latest_hashes.size())));
            arrives(replay->seek(tick), tick, hash);
        }
    });
}

TEST(AForgedRecording, IsRefusedOrReplaysOrDiffers) {
    for_each_session(every_feature(3), [](Session& session) {
        const testing::TemporaryFolder folder;
        Match match(session.seed, session.behaviors, {});
        meddle(match, session.dice);
        *match.world().record(folder / "game.rec", {.detailed_rows = 1});
        match.play(session.sizes, 4);
        *match.world().stop_recording();
        const testing::Forgery honest(testing::contents_of(folder / "game.rec"));
        for (int attempt = 0; attempt < 25; ++attempt) {
            testing::overwrite(folder / "game.rec", forge(honest, session.dice));
            Result<Replay> replay = Replay::open(folder / "game.rec");
            if (!replay) continue;
            while (!replay->finished() && replay->step()) continue;
            session.interruptions += replay->difference() ? 1 : 0;
            demand(
                !replay->finished() || replay->difference() || replay->world().hash() == match.world().hash(),
                "it ends elsewhere, but has no difference");
        }
    });
}

}  // namespace
}  // namespace formic::property
