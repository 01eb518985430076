// Random games are saved, rolled back, reloaded and explained, between any two calls of the game.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "property/patch_check.hpp"
#include "property/session.hpp"
#include "support/forgery.hpp"

namespace formic::property {
namespace {

const Profile two_blocks{.seeds = 1,
                         .ants = {16'500, 17'000},
                         .bees = {20, 100},
                         .states = {3, 5},
                         .feature_share = 5,
                         .trees = true,
                         .archetypes = true,
                         .ticks = 3,
                         .stride = 2};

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

TEST(AnUnbrokenRun, IsMatchedWithClaimsAndDeferredEvents) {
    for (const auto test : {move_to_a_new_world, roll_back, reload_unchanged})
        for_each_session(with_coordination(6), test);
}

std::size_t check_explanation(const World& world, Agent agent) {
    std::multiset<std::string_view> fired;
    std::multiset<std::string_view> traced;
    for (const TransitionTest& test : world.explanation()) {
        if (test.verdict == TransitionTest::Verdict::Fired ||
            test.verdict == TransitionTest::Verdict::Deferred)
            fired.insert(test.cause);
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
    const auto explain_someone = [](Session& session) {
        Agent followed;
        session.expect_no_effect([&](Match& match) {
            match.after_tick = [&] {
                session.interruptions += check_explanation(match.world(), followed);
                followed = match.someone(session.dice, session.dice.below(2));
                *match.world().explain(followed);
            };
        });
    };
    for_each_session(every_feature(20), explain_someone);
    for_each_session(with_coordination(4), explain_someone);
}

Behaviors next_version(Session& session, Match& match) {
    match.edited = true;
    return session.dice.chance(0.15) ? load_behaviors(session.write())
                                     : session.editor.edit(match.behaviors());
}

// `change` brings the world to the next version.
void expect_edits_to_be_survived(const std::function<void(Session&, Match&)>& change) {
    Editor::Tally tally = Editor::no_edits();
    tally.merge(PatchCheck::nothing_seen());
    const auto edit_now_and_then = [&](Session& session) {
        Match match(session.seed, session.behaviors, session.any_setup());
        match.after_tick = [&] {
            match.check_states();
            if (!session.dice.chance(0.3)) return;
            const PatchCheck check(match);
            change(session, match);
            check.verify(match, tally);
            match.check_states();
            ++session.interruptions;
        };
        session.play(match);
        match.close();
        for (const auto& [kind, count] : session.editor.tally) tally[kind] += count;
    };
    const bool complete = for_each_session(every_feature(30), edit_now_and_then);
    for_each_session(with_coordination(8), edit_now_and_then);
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

TEST(AForgedSave, IsRefusedOrLeavesLegalConfigurations) {
    const auto load_forgeries = [](Session& session) {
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
    };
    for_each_session(every_feature(5), load_forgeries);
    for_each_session(with_coordination(2), load_forgeries);
}

}  // namespace
}  // namespace formic::property
