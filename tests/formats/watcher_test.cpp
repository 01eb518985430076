// Reloading behaviours when their files are saved.
#include <array>
#include <chrono>
#include <filesystem>
#include <string>

#include <gmock/gmock.h>

#include <formic/formic.hpp>

#include "formats/in_folder.hpp"

namespace formic::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string stepping_by(int step) {
    return "vars: {x: 0}\nupdate: x += " + std::to_string(step) + "\n";
}

class Watching : public InFolder {
protected:
    Agent add(const Program& program) { return *world.add(program)->spawn(); }

    /// How much its `x` grows in a tick.
    float step_of(Agent agent) {
        const auto x = [&] { return world.find(agent)->get(agent, "x")->as<float>().value(); };
        const float before = x();
        *world.tick(0.1);
        return x() - before;
    }

    /// All that several polls give.
    static std::string news(Watcher& watcher) {
        std::string all;
        for (int i = 0; i < 6; ++i) {
            if (const auto outcome = watcher.poll())
                all += *outcome ? "reloaded" : outcome->error().message();
        }
        return all;
    }

    World world;
};

TEST_F(Watching, ASaveIsTakenOnTheSecondPollAndKeepsTheAgents) {
    const Agent ant = add(*load(write("ant.yaml", stepping_by(1))));
    Watcher watcher(world);
    EXPECT_EQ(news(watcher), "");
    EXPECT_EQ(step_of(ant), 1);
    write("ant.yaml", stepping_by(20));
    EXPECT_FALSE(watcher.poll());
    EXPECT_TRUE(watcher.poll().value());
    EXPECT_EQ(step_of(ant), 20);
    EXPECT_EQ(world.find(ant)->get(ant, "x")->as<float>(), 21);
    write("ant.yaml", stepping_by(20));
    EXPECT_EQ(news(watcher), "");
}

TEST_F(Watching, UsedFilesSubtreesAndNeighbours) {
    write("parts/outer.yaml", "use: inner\n");
    write("parts/inner.yaml", stepping_by(1));
    write("moves.yaml", "vars: {x: 0}\ntrees: {hop: {repeat: {wait: 1s}}}\n");
    write("wolf.yaml", "vars: {hunger: 0}\n");
    const Agent ant = add(*load(write("ant.yaml",
                                      "use: parts/outer\nvars: {foe: agent<wolf>}\n"
                                      "update: x += foe.hunger\ntree: {subtree: hop, from: moves}\n")));
    Watcher watcher(world);
    write("parts/inner.yaml", stepping_by(2));
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 2);
    write("wolf.yaml", "vars: {hunger: 10}\n");
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 12);
    write("moves.yaml", "vars: {x: 0}\ntrees: {hop: {repeat: {do: x += 100}}}\n");
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 112);
}

TEST_F(Watching, ABrokenEditIsToldOnceAndMendedInAnotherFile) {
    const Agent ant = add(*load(write("ant.yaml", stepping_by(1))));
    const Agent bee = add(*load(write("bee.yaml", stepping_by(1))));
    Watcher watcher(world);
    write("ant.yaml", "use: new/part\n");
    EXPECT_FALSE(watcher.poll());
    EXPECT_THAT(watcher.poll().value().error().message(), HasSubstr("there is no file"));
    EXPECT_EQ(news(watcher), "");
    write("bee.yaml", stepping_by(5));
    EXPECT_EQ(news(watcher), "reloaded");
    write("new/part.yml", "vars: {x: 0}\nupdate: x += y\n");
    EXPECT_THAT(news(watcher), HasSubstr("part.yml:2:14"));
    EXPECT_EQ(step_of(ant), 1);
    write("new/part.yml", stepping_by(3));
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 3);
    EXPECT_EQ(step_of(bee), 5);
}

TEST_F(Watching, ARefusedReloadBlocksNoOtherAndIsTriedAgainOnASave) {
    const Agent ant = add(*load(write("ant.yaml", stepping_by(1))));
    const Agent bee = add(*load(write("bee.yaml", stepping_by(1))));
    Watcher watcher(world);
    const std::string asking =
        "vars: {x: 0}\nhost: {pace: {query: [], returns: float}}\nupdate: x += pace()\n";
    const std::string path = write("ant.yaml", asking);
    EXPECT_THAT(news(watcher), HasSubstr("'pace'"));
    write("bee.yaml", stepping_by(5));
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(bee), 5);
    *world.find(ant)->prepare_for(*load(path));
    EXPECT_TRUE(world.find(ant)->bind("pace", [](Agent) { return 7.0F; }));
    fs::last_write_time(path, fs::last_write_time(path) + std::chrono::seconds(1));
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 7);
}

TEST_F(Watching, EditsThatNeedEachOtherGoInTogether) {
    const auto write_sheep = [&](const std::string& field) {
        return write("sheep.yaml", "vars: {x: 0, foe: agent<wolf>}\nupdate: x += foe." + field + "\n");
    };
    add(*load(write("wolf.yaml", "vars: {hunger: 1}\n")));
    const Agent sheep = add(*load(write_sheep("hunger")));
    Watcher watcher(world);
    write("wolf.yaml", "vars: {greed: 2}\n");
    EXPECT_THAT(news(watcher), HasSubstr("hunger"));
    write_sheep("greed");
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(sheep), 2);
    EXPECT_TRUE(world.find("wolf")->column<float>("greed"));
}

TEST_F(Watching, CompanionsAreLoadedAgain) {
    const auto pack =
        *load_all(std::array{write("a.yaml", "behavior: chief\nmembers: pup\nvars: {mood: 1}\n"),
                             write("b.yaml", "behavior: pup\nvars: {x: 0}\nupdate: x += leader.mood\n")});
    const Agent pup = add(pack[1]);
    Watcher watcher(world);
    write("a.yaml", "behavior: chief\nmembers: pup\nvars: {mood: 4}\n");
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(pup), 4);
}

TEST_F(Watching, ANewNameDoesNotReplaceAnotherBehaviour) {
    add(*load(write("ant.yaml", stepping_by(1))));
    const Agent bee = add(*load(write("bee.yaml", stepping_by(1))));
    Watcher watcher(world);
    write("ant.yaml", "behavior: bee\n" + stepping_by(2));
    EXPECT_THAT(news(watcher), HasSubstr("to change its name, add 'renamed_from: ant'"));
    EXPECT_EQ(step_of(bee), 1);
    write("ant.yaml", "behavior: bee\nrenamed_from: ant\n" + stepping_by(3));
    EXPECT_THAT(news(watcher), HasSubstr("already has a behaviour called 'bee'"));
    EXPECT_EQ(step_of(bee), 1);
}

TEST_F(Watching, FollowsABehaviourThroughItsRenaming) {
    const Agent ant = add(*load(write("ant.yaml", stepping_by(1))));
    Watcher watcher(world);
    for (const int step : {2, 3}) {
        write("ant.yaml", "behavior: emmet\nrenamed_from: ant\n" + stepping_by(step));
        EXPECT_EQ(news(watcher), "reloaded");
        EXPECT_EQ(step_of(ant), step);
    }
}

TEST_F(Watching, TheWaysOfEditors) {
    const std::string path = write("ant.yaml", stepping_by(1));
    const Agent ant = add(*load(path));
    Watcher watcher(world);
    fs::remove(path);
    EXPECT_EQ(news(watcher), "");
    write("ant.yaml", "");
    EXPECT_EQ(news(watcher), "");
    write("ant.yaml", "vars: {x: 0}\n");
    EXPECT_FALSE(watcher.poll());
    write("ant.yaml", stepping_by(1));
    EXPECT_EQ(news(watcher), "");

    fs::rename(write("ant.yaml~", stepping_by(2)), path);
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 2);

    write("ant.yaml", "\xFF\xFE");
    EXPECT_THAT(news(watcher), HasSubstr("UTF-8"));
}

TEST_F(Watching, TwoSavesWithOneSizeAndTime) {
    const std::string path = write("ant.yaml", stepping_by(1));
    const Agent ant = add(*load(path));
    Watcher watcher(world);
    const fs::file_time_type time = fs::last_write_time(path);
    fs::last_write_time(write("ant.yaml", stepping_by(2)), time);
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 2);
}

TEST_F(Watching, AFileThatIsNewToABehaviourMustStandStillToo) {
    const Agent ant = add(*load(write("ant.yaml", stepping_by(1))));
    Watcher watcher(world);
    write("ant.yaml", "use: part\n");
    EXPECT_FALSE(watcher.poll());
    write("part.yaml", "vars: {y: 0}\n");
    EXPECT_FALSE(watcher.poll());
    write("part.yaml", stepping_by(2));
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 2);
}

TEST_F(Watching, EarlyEditsLatePopulationsAndAnotherWorkingFolder) {
    write("ant.yaml", stepping_by(1));
    write("bee.yaml", stepping_by(1));
    write("elsewhere/ant.yaml", stepping_by(9));
    write("elsewhere/cat.yaml", stepping_by(1));
    fs::current_path(folder);
    const Agent ant = add(*load("ant.yaml"));
    const Program bees = *load("bee.yaml");
    write("ant.yaml", stepping_by(2));
    Watcher watcher(world);
    fs::current_path("elsewhere");
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(ant), 2);

    const Agent bee = add(bees);
    const Agent cat = add(*load("cat.yaml"));
    write("bee.yaml", stepping_by(3));
    write("elsewhere/cat.yaml", stepping_by(4));
    EXPECT_EQ(news(watcher), "reloaded");
    EXPECT_EQ(step_of(bee), 3);
    EXPECT_EQ(step_of(cat), 4);
}

TEST_F(Watching, TextFromTheHostIsLeftAlone) {
    const std::string path = write("ant.yaml", stepping_by(1));
    const Agent ant = add(*load(path));
    Watcher watcher(world);
    EXPECT_TRUE(world.reload(*load_text({path, stepping_by(2)})));
    write("ant.yaml", stepping_by(3));
    EXPECT_EQ(news(watcher), "");
    EXPECT_EQ(step_of(ant), 2);
}

}  // namespace
}  // namespace formic::testing
