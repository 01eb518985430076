// Random games are recorded and replayed.
#include <gtest/gtest.h>

#include <map>

#include <fmt/core.h>

#include <formic/replay.hpp>

#include "property/session.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::property {
namespace {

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
            unrecorded = match.tick_ends.size();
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
    return unrecorded.value_or(match.tick_ends.size());
}

TEST(ARandomGame, ReplaysWithNoDifference) {
    const auto record_and_replay = [](Session& session) {
        const testing::TemporaryFolder folder;
        auto setup = session.any_setup();
        setup.shuffled_jobs = true;  // The host functions share dice.
        Match match(session.seed, session.behaviors, setup);
        const std::size_t unrecorded = record_a_game(session, match, folder / "game.rec");
        if (unrecorded == match.tick_ends.size()) return;

        Result<Replay> replay = Replay::open(folder / "game.rec");
        demand(static_cast<bool>(replay), replay ? "" : replay.error().message());
        const auto arrives = [&](const Status& status, std::uint64_t tick, std::uint64_t hash) {
            demand(static_cast<bool>(status), status ? "" : status.error().message());
            demand(replay->world().ticks() == tick && replay->world().hash() == hash,
                   fmt::format("tick {} is not as it was", tick));
        };
        std::map<std::uint64_t, std::uint64_t> latest_hashes;
        for (const TickEnd& end : std::span(match.tick_ends).subspan(unrecorded)) {
            arrives(replay->step(), end.tick, latest_hashes[end.tick] = end.hash);
        }
        if (!replay->finished()) arrives(replay->step(), match.world().ticks(), match.world().hash());
        demand(replay->finished() && !replay->cut_short(), "it does not end with the game");
        for (int seeks = 0; seeks < 4; ++seeks) {
            const auto [tick, hash] = *std::next(
                latest_hashes.begin(), static_cast<std::ptrdiff_t>(session.dice.below(latest_hashes.size())));
            arrives(replay->seek(tick), tick, hash);
        }
    };
    for_each_session(every_feature(11), record_and_replay);
    for_each_session(with_coordination(5), record_and_replay);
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
