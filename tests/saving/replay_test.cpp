#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include <formic/replay.hpp>

#include "record/acts.hpp"
#include "runtime/world/tool_access.hpp"
#include "saving/garrison.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ParcelKind = runtime::ParcelHead::Kind;

class ARecording : public ::testing::Test {
protected:
    /// The message of the first step that fails.
    static std::string play_out(Replay& replay) {
        while (!replay.finished()) {
            if (const Status same = replay.step(); !same) return same.error().message();
        }
        return "";
    }
    void expect_to_replay(World& world) const {
        *world.stop_recording();
        Replay replay = *Replay::open(path);
        EXPECT_EQ(play_out(replay), "");
        EXPECT_EQ(replay.world().hash(), world.hash());
    }
    /// Of a replay with another version of the behaviour.
    [[nodiscard]] std::optional<Difference> difference_with(std::string_view yaml) const {
        Replay replay = *Replay::open(path, std::vector{program(yaml)});
        const std::string message = play_out(replay);
        EXPECT_EQ(message.empty(), !replay.difference());
        return replay.difference();
    }
    /// Changes the parcel behind its checksums.
    template <class Body, class Change>
    void forge(ParcelKind kind, std::uint64_t tick, const Change& change) const {
        Forgery forgery(contents_of(path));
        for (std::size_t i = 0; i < forgery.heads.size(); ++i) {
            if (forgery.heads[i].kind != kind || forgery.heads[i].tick != tick) continue;
            Body body;
            ASSERT_TRUE(runtime::decode(forgery.bodies[i], body));
            change(body);
            forgery.bodies[i] = runtime::encode(body);
        }
        std::ofstream(path, std::ios::binary) << forgery.file();
    }

    TemporaryFolder folder;
    std::string path = folder / "game.rec";
};

TEST_F(ARecording, ReplaysWithoutTheGameOrItsFiles) {
    Garrison garrison;
    garrison.tick(2);
    *garrison.world.record(path, {.note = "level 3"});
    garrison.muster();
    garrison.drill();
    expect_to_replay(garrison.world);
    const Replay replay = *Replay::open(path);
    EXPECT_EQ(replay.first_tick(), 2U);
    EXPECT_EQ(replay.last_tick(), 8U);
    EXPECT_EQ(replay.note(), "level 3");
    EXPECT_FALSE(replay.cut_short());
    EXPECT_FALSE(replay.from_earlier_release());
}

TEST_F(ARecording, ChangesNothingInTheWorld) {
    DrilledGarrison recorded;
    DrilledGarrison plain;
    *recorded.world.record(path, {.keyframe_interval = 2});
    EXPECT_EQ(future_of(recorded), future_of(plain));
}

TEST_F(ARecording, HasBehavioursThatWereBuiltInCode) {
    Builder builder("built");
    builder.var("x", 0).state("a").update("x += random()");
    World world;
    static_cast<void>(*world.add(*builder.build())->spawn());
    *world.record(path);
    *world.tick(1);
    expect_to_replay(world);
}

TEST_F(ARecording, FindsWritesToColumnsAlsoFromHostFunctions) {
    Troop troop(
        "inputs: {x: 0}\nvars: {sum: 0}\nhost: {poke: {action: []}}\nupdate: sum += x; poke(); sum += x", 3);
    const Column<float> x = *troop.population.column<float>("x");
    *troop.population.bind("poke", [&](Agent self) { x[troop.agents[(self.row + 1) % 3]] += 1; });
    *troop.world.record(path);
    for (const float value : {2.0F, -0.0F, 7.0F}) {
        x.span()[1] = value;
        troop.tick();
    }
    expect_to_replay(troop.world);
}

// Each writes to rows whose turn is over, is going on, and is yet to come.
TEST_F(ARecording, FindsWritesOfHostFunctionsToOtherBlocksAndPopulations) {
    const auto version = [](const std::string& name, const std::string& sum) {
        return "behavior: " + name +
               "\ninputs: {pokes: false}\nvars: {x: 1, sum: 0}\nhost: {poke: {action: []}}\n" +
               "update: sum += " + sum + "; x *= 0.5; if pokes { poke() }; sum += x";
    };
    World world;
    std::vector<Column<float>> columns;
    for (const auto& [name, count, threading] :
         {std::tuple("safe", 2, Threading::ThreadSafe), std::tuple("early", 2, Threading::CallingThread),
          std::tuple("large", 17'000, Threading::CallingThread),
          std::tuple("idle", 2, Threading::CallingThread)}) {
        Population& population = *world.add(program(version(name, "x")));
        const std::vector<Agent> agents = *population.create(count);
        columns.push_back(*population.column<float>("x"));
        const auto poke = [&](Agent) {
            for (const Column<float>& x : columns) {
                x.span().front() += 1;
                x.span().back() += 2;
            }
        };
        *population.bind("poke", poke, threading);
        if (name == std::string_view("safe") || name == std::string_view("idle")) continue;
        for (const Agent agent : {agents.front(), agents.back()}) *population.set(agent, "pokes", true);
    }
    *world.record(path);
    for (int tick = 0; tick < 3; ++tick) *world.tick(1);
    expect_to_replay(world);
    // What the code does is not taken for the host's doing.
    for (const std::string name : {"safe", "early", "large", "idle"}) {
        const Difference difference = difference_with(version(name, "2 * x")).value_or(Difference());
        EXPECT_EQ(difference.tick, 1U) << name;
        EXPECT_EQ(difference.behavior, name);
    }
}

TEST_F(ARecording, HasAnAddABindAReloadALoadAndARestore) {
    DrilledGarrison garrison;
    World& world = garrison.world;
    const std::vector<std::byte> saved = *world.save_bytes();
    *world.record(path);
    Population& horses = *world.add(program(
        "behavior: horse\nvars: {x: 0}\nhost: {speed: {query: [], returns: float}}\nupdate: x += speed()"));
    *horses.bind("speed", [](Agent) { return 3.0F; });
    static_cast<void>(*horses.spawn());
    garrison.tick(2);
    static_cast<void>(*world.reload(program("behavior: horse\nvars: {x: 0}\nupdate: x *= 2")));
    Snapshot snapshot;
    *world.snapshot(snapshot);
    garrison.tick(2);
    *world.restore(snapshot);
    garrison.tick();
    static_cast<void>(*world.load_bytes(saved));
    garrison.tick();
    expect_to_replay(world);
}

TEST_F(ARecording, IsWrittenTickByTickAndCompletedByTheWorldsEnd) {
    {
        DrilledGarrison garrison;
        *garrison.world.record(path);
        garrison.tick(3);
        Replay so_far = *Replay::open(path);
        EXPECT_TRUE(so_far.cut_short());
        EXPECT_EQ(play_out(so_far), "");
        EXPECT_EQ(so_far.world().hash(), garrison.world.hash());
    }
    EXPECT_FALSE(Replay::open(path)->cut_short());
}

TEST_F(ARecording, GoesOnPastAFault) {
    Troop troop("transitions: [{after: 0.5s, pop: true}, {when: false, push: b}]\nstates: {a: , b: }", 1);
    *troop.world.record(path);
    EXPECT_FALSE(troop.world.tick(1));
    troop.tick();
    expect_to_replay(troop.world);
}

TEST_F(ARecording, SeeksToAnyTickAndHasItsTraceAndExplanation) {
    Garrison garrison;
    garrison.muster();
    *garrison.world.record(path, {.keyframe_interval = 2});
    const std::vector<std::uint64_t> hashes = future_of(garrison);
    *garrison.world.stop_recording();

    Replay replay = *Replay::open(path);
    replay.world().set_tracing(true);
    *replay.world().explain(garrison.captain);
    for (const std::uint64_t tick : {15U, 4U, 0U, 9U, 10U, 2U, 2U}) {
        EXPECT_EQ(refusal(replay.seek(tick)), "");
        EXPECT_EQ(replay.world().hash(), hashes[tick]);
    }
    ASSERT_EQ(replay.world().trace().size(), 1U);
    EXPECT_EQ(replay.world().trace()[0].agent, garrison.captain);
    ASSERT_EQ(replay.world().explanation().size(), 1U);
    EXPECT_EQ(replay.world().explanation()[0].target, "to command");
    EXPECT_THAT(refusal(replay.seek(16)), HasSubstr("15"));
    EXPECT_EQ(play_out(replay), "");
}

constexpr std::string_view counter = "inputs: {step: 0}\nvars: {other: 0, total: 0}\nupdate: total += step";
constexpr std::string_view capped =
    "inputs: {step: 0}\nvars: {total: 0, other: 0}\nupdate: total = min(total + step, 5)";

TEST_F(ARecording, SeeksToTheLastRunOfATickThatWasRepeated) {
    Troop troop(counter, 1);
    *troop.world.record(path);
    troop.tick();
    Snapshot snapshot;
    *troop.world.snapshot(snapshot);
    troop.tick(2);
    *troop.world.restore(snapshot);
    troop.set(0, "step", 4);
    troop.tick();
    *troop.world.stop_recording();
    Replay replay = *Replay::open(path);
    EXPECT_EQ(replay.last_tick(), 3U);
    *replay.seek(2);
    EXPECT_EQ(replay.world().hash(), troop.world.hash());
}

TEST_F(ARecording, NamesTheFirstTickAgentAndVariableThatAnEditChanges) {
    for (const std::uint32_t detailed_rows : {1024U, 2U}) {
        Troop troop(counter, 6);
        troop.set(3, "step", 2);
        troop.set(4, "step", 2);
        *troop.world.record(path, {.keyframe_interval = 4, .detailed_rows = detailed_rows});
        troop.tick(5);
        *troop.world.stop_recording();

        const Difference difference = difference_with(capped).value();
        EXPECT_EQ(difference.tick, 3U);
        EXPECT_EQ(difference.behavior, "test");
        EXPECT_EQ(difference.agent, troop.agents[3]);
        EXPECT_EQ(difference.variable, "total");
        EXPECT_THAT(difference.text, HasSubstr("test#3 has total = 5, but had 6"));
    }
}

TEST_F(ARecording, NamesTheTickAndVariableOfADifferenceInAnyRowAndTheAgentAtTheNextKeyframe) {
    Troop troop(counter, 3000);
    *troop.population.despawn(troop.agents[2100]);
    *troop.world.record(path, {.keyframe_interval = 4});
    troop.tick(2);
    troop.set(2999, "step", 2);
    troop.tick(3);
    *troop.world.stop_recording();
    forge<runtime::Passage>(ParcelKind::Tick, 3, [](runtime::Passage& passage) {
        std::get<runtime::act::Write>(passage.acts.at(0)).variable = "other";
    });

    Replay replay = *Replay::open(path);
    EXPECT_THAT(play_out(replay),
                AllOf(HasSubstr("in tick 3, 'step' differs"), HasSubstr("keyframe of tick 4")));
    EXPECT_EQ(replay.difference().value().agent, troop.agents[2999]);
}

TEST_F(ARecording, FindsATimerThatDiffersInTheTickIfAllRowsAreDetailedAndOtherwiseAtTheNextKeyframe) {
    for (const auto& [options, tick] : std::vector<std::pair<RecordOptions, std::uint64_t>>{
             {{.detailed_rows = 50}, 1}, {{.keyframe_interval = 4}, 4}, {{}, 6}}) {
        Troop troop("states: {a: {transitions: [{after: 100s, to: b}]}, b: }", 50);
        *troop.world.start();
        *troop.world.record(path, options);
        troop.tick(6);
        *troop.world.stop_recording();
        forge<runtime::Keyframe>(ParcelKind::Jump, 0, [](runtime::Keyframe& keyframe) {
            ++keyframe.world.populations[0].memory.back();
        });

        Replay replay = *Replay::open(path);
        EXPECT_THAT(play_out(replay), HasSubstr("test#49 differs from the recording in its timers"));
        EXPECT_EQ(replay.difference().value().tick, tick);
        EXPECT_EQ(replay.world().ticks(), tick);
    }
}

TEST_F(ARecording, IsTheSameOnEveryVectorTarget) {
    std::set<std::string> files;
    for (const std::int64_t target : runtime::vector_targets()) {
        World world;
        runtime::use_vector_target(world, target);
        ASSERT_TRUE(
            world.add(program("vars: {x: 0, odd: false}\nupdate: x += random(); odd = x > 1"))->create(1101));
        *world.record(path);
        for (int tick = 0; tick < 3; ++tick) *world.tick(1);
        *world.stop_recording();
        files.insert(contents_of(path));
    }
    EXPECT_EQ(files.size(), 1U);
}

TEST_F(ARecording, ComparesAnotherVersionByNameInVariablesStatesAndHostCalls) {
    const auto version = [](const std::string& states) {
        return "vars: {x: 0}\nhost: {say: {action: [float]}}\nstates: {" + states + "}";
    };
    Troop troop(version("a: {transitions: [{after: 0.5s, to: b}]}, b: {update: say(1)}"), 1);
    *troop.population.bind("say", [](Agent, float) {});
    *troop.world.record(path);
    troop.tick(4);
    *troop.world.stop_recording();

    EXPECT_FALSE(
        difference_with("inputs: {y: 0}\ninitial: a\n" +
                        version("c: , b: {update: say(2 - 1)}, a: {transitions: [{after: 500ms, to: b}]}")));
    const Difference late =
        difference_with(version("a: {transitions: [{after: 9s, to: b}]}, b: {update: say(1)}")).value();
    EXPECT_EQ(late.tick, 2U);
    EXPECT_EQ(late.agent, troop.agents[0]);
    for (const std::string update : {"say(2)", "x = 0", "say(1); say(1)"}) {
        const std::string edited =
            version("a: {transitions: [{after: 0.5s, to: b}]}, b: {update: " + update + "}");
        EXPECT_THAT(difference_with(edited).value_or(Difference()).text, HasSubstr("say")) << update;
    }
}

TEST_F(ARecording, ComparesWhatAnotherVersionEmitsAndLogs) {
    const auto version = [](const std::string& code) {
        return "inputs: {x: 0}\nevents: {hurt: {by: float}}\nenter: log 'here'\nupdate: if x > 0 { " + code +
               " }";
    };
    for (const std::uint32_t detailed_rows : {1024U, 0U}) {
        Troop troop(version("emit hurt(by = x); log x"), 3);
        *troop.world.start();
        *troop.world.record(path, {.detailed_rows = detailed_rows});
        troop.tick();
        troop.set(1, "x", 2);
        static_cast<void>(*troop.population.spawn());
        troop.tick();
        expect_to_replay(troop.world);
        EXPECT_FALSE(difference_with(version("emit hurt(by = 2); log x * 1")));
        for (const auto& [code, text] : std::map<std::string, std::string>{
                 {"emit hurt(by = 3); log x",
                  "test#1 emits hurt(by = 3), but in the recording it emits hurt(by = 2)"},
                 {"emit hurt(by = x)", "test#1 emits and logs no more, but in the recording it logs '2'"}}) {
            const Difference difference = difference_with(version(code)).value();
            EXPECT_EQ(difference.tick, 2U);
            EXPECT_THAT(difference.text, HasSubstr(text));
        }
    }
}

TEST_F(ARecording, HasARestart) {
    Troop troop(
        "inputs: {x: 0}\nvars: {lives: 0}\nenter: lives += x\n"
        "transitions: [{after: 0.5s, pop: true}, {when: false, push: b}]\nstates: {a: , b: }",
        2);
    *troop.world.record(path);
    EXPECT_FALSE(troop.world.tick(0.5));
    troop.set(1, "x", 3);
    *troop.population.restart(troop.agents[1]);
    troop.set(1, "x", 4);
    troop.tick();
    EXPECT_EQ(troop.values("lives")[1], 3);
    expect_to_replay(troop.world);
}

TEST_F(ARecording, HasALoadThatDropsAPopulation) {
    World earlier;
    static_cast<void>(*earlier.add(program("behavior: horse"))->spawn());
    static_cast<void>(*earlier.add(program(counter))->spawn({{"step", 2}}));
    Troop troop(counter, 0);
    *troop.world.record(path);
    ASSERT_EQ(refusal(troop.world.load_bytes(*earlier.save_bytes(), {.drop_unknown_populations = true})), "");
    troop.tick(2);
    expect_to_replay(troop.world);
}

TEST_F(ARecording, GoesOnFromADifferenceOnlyByASeek) {
    Troop troop(counter, 1);
    troop.set(0, "step", 3);
    *troop.world.record(path);
    troop.tick(4);
    *troop.world.stop_recording();
    Replay replay = *Replay::open(path, std::vector{program(capped)});
    EXPECT_NE(play_out(replay), "");
    EXPECT_FALSE(replay.step());
    EXPECT_EQ(replay.world().ticks(), 2U);
    EXPECT_EQ(refusal(replay.seek(1)), "");
    EXPECT_FALSE(replay.difference());
    EXPECT_THAT(refusal(Replay::open(path, std::vector{program("behavior: horse")})), HasSubstr("horse"));
}

}  // namespace
}  // namespace formic::testing
