// Saves and recordings that release 0.1.0 made of behaviours whose results or hashes have changed since. They
// must open for ever, so never write them again.
//
// Each is of three agents and twelve ticks of 0.25 s. The save follows tick 6, and keyframes follow ticks 0,
// 5, 10 and 12. The game did this before the tick in brackets:
//   legs      scared agent 1 (3), and calmed it (8); `look` gave the row plus 1
//   mine      made the tick an hour long (3)
//   fuse      paused agent 1 (2), and resumed it (8)
//   horn      sent `blow` to agent 0 (2), despawned agent 2 (4), and broadcast an alarm of 10 in 1.25 s (5)
//   eater     sent agent 1 a sound of 2, 3 and 4 (2, 3, 4)
//   stumbler  sent `trip` to agent 1 (3), and despawned it (9)
//   porter    ended the task of agent 0 (4) and of agent 1 (8) by their tokens; each task kept a 7
//   smith     reloaded it with a further step, `nails += 100` (8)
#include <gmock/gmock.h>

#include <formic/replay.hpp>

#include "saving/garrison.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

struct Sample {
    std::string name;
    std::string variable;  ///< Empty if the behaviour has none.
    // Agent 1's states and variable, as the release had them after ticks 5, 6 and 12.
    std::string at_keyframe;
    std::string saved;
    std::string last;
    std::uint64_t parts_at = 0;  ///< The first tick that has another result today, if one has.
    std::string reason{};

    friend void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.name; }
};

std::string path_of(const std::string& file) {
    return sample_path("version1/" + file);
}

std::string describe(World& world, const Sample& sample) {
    const Population& population = *world.populations().front();
    const Agent agent = population.agent_at(1);
    if (agent == Agent{}) return "dead";
    std::string text = states_of(population, agent);
    if (population.status(agent) == AgentStatus::Faulted) text += " faulted";
    if (population.status(agent) == AgentStatus::Paused) text += " paused";
    if (sample.variable.empty()) return text;
    const Value value = *population.get(agent, sample.variable);
    const auto whole = value.as<int>();
    return text + "=" +
           (whole ? std::to_string(*whole) : ::testing::PrintToString(value.as<float>().value()));
}

struct LoadedSample {
    struct Errand {
        void start(Task<int> task) const { game->tokens[task.agent().row] = task.token(); }
        void load(Task<int> task) const {
            game->loaded[task.agent().row] = task.data();
            start(task);
        }
        LoadedSample* game;
    };

    explicit LoadedSample(const std::string& name)
        : population(*world.add(*load(path_of(name + (name == "drum" ? ".scxml" : ".yaml"))))) {
        for (const auto& function : population.program().reflection().host_functions) {
            *(function.name == "look" ? population.bind("look", [](Agent) { return 1.0F; })
                                      : population.bind_task(function.name, Errand{this}));
        }
        migration = *world.load(path_of(name + ".snap"));
    }

    void tick(int count) {
        while (count-- > 0) *world.tick(0.25);
    }
    [[nodiscard]] Value get(std::uint32_t row, std::string_view name) const {
        return *population.get(population.agent_at(row), name);
    }
    [[nodiscard]] std::string states(std::uint32_t row) const {
        return states_of(population, population.agent_at(row));
    }

    World world;
    Population& population;
    Migration migration;
    std::map<std::uint32_t, TaskToken> tokens;
    std::map<std::uint32_t, int> loaded;
};

class FromTheFirstRelease : public ::testing::TestWithParam<Sample> {};
INSTANTIATE_TEST_SUITE_P(
    Each, FromTheFirstRelease,
    ::testing::Values(
        Sample{"share", "percent", "hurt=0", "hurt=0", "hurt=0", 1, "has percent = 95, but had 0"},
        Sample{"legs", "seen", "=10", "=12", "=24", 3, "halts 'stroll'"},
        Sample{"mine", "gold", "=1001", "=1001", "=1002", 3, "has gold = 3600, but had 1000"},
        Sample{"fuse", "", "burning paused", "burning paused", "blown", 8,
               "is in 'burning', but was in 'blown'"},
        Sample{"horn", "heard", "=0", "=0", "=13"},
        Sample{"eater", "noise", "awake.eating=0", "awake.eating=0", "awake.alert=9"},
        Sample{"swing", "", "winded", "winded", "attack.swung", 8, "is in 'idle', but was in 'attack.swung'"},
        Sample{"stumbler", "", "walking faulted", "walking faulted", "dead", 3, "halts 'stroll'"},
        Sample{"porter", "paid", "carrying=1", "carrying=1", "resting=11"},
        Sample{"drum", "beats", "playing=2", "playing=3", "playing=6", 3, "has beats = 2, but had 1"},
        Sample{"smith", "nails", "forging=1", "forging=2", "forging=103"},
        Sample{"ember", "heat", "=1e-25", "=1e-30", "=0", 9, "has heat = 0, but had 1e-45"}),
    [](const auto& test) { return test.param.name; });

TEST_P(FromTheFirstRelease, ASaveOpensWhole) {
    LoadedSample game(GetParam().name);
    for (const Change& change : game.migration.changes)
        EXPECT_EQ(change.fate, Change::Fate::Kept) << game.migration.message();
    EXPECT_EQ(game.world.ticks(), 6U);
    EXPECT_EQ(describe(game.world, GetParam()), GetParam().saved);
    game.tick(6);
}

TEST_P(FromTheFirstRelease, ARecordingNamesItsFirstDifferenceAndPlaysToItsEnd) {
    Replay replay = *Replay::open(path_of(GetParam().name + ".rec"));
    EXPECT_TRUE(replay.from_earlier_release());
    for (std::uint64_t tick = 1; tick <= 12; ++tick) {
        const std::string message = refusal(replay.step());
        ASSERT_EQ(replay.world().ticks(), tick);
        if (tick == GetParam().parts_at) {
            EXPECT_THAT(message,
                        AllOf(HasSubstr("in tick " + std::to_string(tick)), HasSubstr(GetParam().reason),
                              HasSubstr("earlier release"), HasSubstr("CHANGELOG")));
        } else {
            EXPECT_EQ(message, "");
        }
    }
    EXPECT_TRUE(replay.finished());
    EXPECT_EQ(replay.difference().value_or(Difference()).tick, GetParam().parts_at);
    EXPECT_EQ(describe(replay.world(), GetParam()), GetParam().last);
}

TEST_P(FromTheFirstRelease, ARecordingSeeksToEachTick) {
    Replay replay = *Replay::open(path_of(GetParam().name + ".rec"));
    const std::map<std::uint64_t, std::string> recorded{
        {5, GetParam().at_keyframe}, {6, GetParam().saved}, {12, GetParam().last}};
    for (const std::uint64_t tick : {12U, 3U, 6U, 0U, 5U, 11U, 1U, 8U, 10U, 2U, 9U, 4U, 7U}) {
        ASSERT_EQ(refusal(replay.seek(tick)), "");
        EXPECT_EQ(replay.world().ticks(), tick);
        if (recorded.contains(tick)) {
            EXPECT_EQ(describe(replay.world(), GetParam()), recorded.at(tick)) << tick;
        }
        // A later keyframe may lack the cause of the difference, as that of `swing` lacks the lost `done`.
        const std::uint64_t parts_at = GetParam().parts_at;
        if (parts_at == 0 || tick < parts_at || (tick == parts_at && tick < 5)) {
            EXPECT_EQ(replay.difference().has_value(), tick > 0 && tick == parts_at) << tick;
        }
    }
}

TEST(ASaveFromTheFirstRelease, HasItsMailAndItsKeptEvents) {
    LoadedSample horn("horn");
    horn.tick(2);
    EXPECT_EQ(horn.get(1, "heard"), Value(3.0F));
    horn.tick(1);
    EXPECT_EQ(horn.get(0, "heard"), Value(13.0F));

    LoadedSample eater("eater");
    eater.tick(2);
    EXPECT_EQ(eater.get(1, "noise"), Value(9.0F));

    LoadedSample fuse("fuse");
    *fuse.population.set_paused(fuse.population.agent_at(1), false);
    fuse.tick(3);
    EXPECT_EQ(fuse.states(1), "blown");

    LoadedSample drum("drum");
    drum.tick(2);
    EXPECT_EQ(drum.get(1, "beats"), Value(4.0F));
}

TEST(ASaveFromTheFirstRelease, HasItsTasksAndRepeatsNoStep) {
    LoadedSample game("porter");
    EXPECT_THAT(game.loaded, ElementsAre(Pair(1, 7), Pair(2, 7)));
    game.tokens.at(1).succeed();
    game.tick(1);
    EXPECT_EQ(game.states(1), "resting");
    EXPECT_EQ(game.get(1, "paid"), Value(11.0F));
    EXPECT_EQ(game.get(2, "paid"), Value(1.0F));
}

// It has three ticks of 2,100 agents, for all of whom the release called `look` at once.
TEST(ARecordingFromTheFirstRelease, HasItsHostCallsInBlocksOfTheirOldSize) {
    Replay replay = *Replay::open(path_of("throng.rec"));
    while (!replay.finished()) {
        ASSERT_EQ(refusal(replay.step()), "");
        ASSERT_FALSE(replay.difference()) << replay.difference()->text;
    }
    const Population& throng = *replay.world().find("throng");
    EXPECT_EQ(*throng.get(throng.agent_at(2'099), "seen"), Value(6.0F));
}

TEST(ARecordingFromTheFirstRelease, ExplainsATickPastItsDifference) {
    Replay replay = *Replay::open(path_of("mine.rec"));
    *replay.world().explain(replay.world().find("mine")->agent_at(1));
    for (const std::uint64_t tick : {4U, 5U, 9U}) {
        ASSERT_EQ(refusal(replay.seek(tick)), "");
        ASSERT_FALSE(replay.world().explanation().empty());
        EXPECT_EQ(replay.world().explanation()[0].cause, "every 1s");
        EXPECT_EQ(replay.difference().has_value(), tick != 9);
    }
}

/// A sample, with its source as though it were read in another way.
std::string misread(const TemporaryFolder& folder, const std::string& name, std::string_view text,
                    std::string_view other) {
    Forgery forgery(contents_of(path_of(name + ".rec")));
    for (std::string& body : forgery.bodies) {
        if (const std::size_t at = body.rfind(text, 600); at != std::string::npos)
            body.replace(at, text.size(), other);
    }
    overwrite(folder / "other.rec", forgery.file());
    return folder / "other.rec";
}

TEST(ARecordingFromTheFirstRelease, IsViewedToItsEndIfItsSourceMeansSomethingElse) {
    const TemporaryFolder folder;
    Replay replay = *Replay::open(misread(folder, "porter", "task: stroll(), ", "wait: 0.5s,     "));
    EXPECT_THAT(refusal(replay.step()), AllOf(HasSubstr("in tick 1"), HasSubstr("'stroll'")));
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(describe(replay.world(), {.variable = "paid"}), "resting=11");
    ASSERT_EQ(refusal(replay.seek(5)), "");
    EXPECT_EQ(describe(replay.world(), {.variable = "paid"}), "carrying=1");
}

TEST(ARecordingFromTheFirstRelease, IsViewedToItsEndIfItsSourceIsRefused) {
    const TemporaryFolder folder;
    Replay replay = *Replay::open(misread(folder, "eater", "noise += event", "nosie += event"));
    EXPECT_THAT(refusal(replay.step()),
                AllOf(HasSubstr("does not compile"), HasSubstr("eater.yaml:5"), HasSubstr("nosie")));
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(describe(replay.world(), {.variable = "noise"}), "awake.alert=9");
    ASSERT_EQ(refusal(replay.seek(7)), "");
    EXPECT_EQ(describe(replay.world(), {.variable = "noise"}), "awake.eating=0");
    EXPECT_TRUE(replay.difference());
}

}  // namespace
}  // namespace formic::testing
