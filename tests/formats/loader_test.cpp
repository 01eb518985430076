// Files, and behaviours that refer to each other.
#include <array>
#include <filesystem>
#include <fstream>
#include <string>

#include <gmock/gmock.h>

#include <formic/formic.hpp>

#include "formats/in_folder.hpp"
#include "formats/keeper.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"

namespace formic {
namespace {

using ::testing::HasSubstr;
namespace fs = std::filesystem;

constexpr const char* sheep = "vars: {foe: agent<wolf>, fear: 0}\nupdate: fear = foe.hunger\n";
constexpr const char* wolf =
    "behavior: wolf\nvars: {prey: agent<sheep>, hunger: 3}\nupdate: hunger = prey.fear\n";

class Loading : public testing::InFolder {
protected:
    static std::string only_error(const std::string& path) {
        const auto result = load(path);
        if (result) return "";
        EXPECT_EQ(result.error().diagnostics().size(), 1U) << result.error().message();
        return result.error().message();
    }
};

TEST_F(Loading, FormatOneStillRuns) {
    int walks = 0;
    World world;
    Population& keepers = *world.add(*load(FORMIC_SOURCE_DIR "/tests/formats/samples/format_1.yaml"));
    Symbol shouted;
    *keepers.bind("can_see", [](Agent, Agent) { return false; });
    *keepers.bind("shout", [&](Agent, Symbol word, float) { shouted = word; });
    *keepers.bind_task("walk_to", testing::EndlessWalk{&walks});
    const Agent keeper = *keepers.spawn();
    *world.tick(0.5);
    EXPECT_TRUE(keepers.is_in(keeper, *keepers.state("watch.rest")));
    EXPECT_EQ(*keepers.get(keeper, "rounds"), Value(5));
    *world.set_global("alarm", true);
    *world.tick(0.25);
    EXPECT_EQ(shouted, Symbol("angry"));
    EXPECT_EQ(*keepers.get(keeper, "speed"), Value(2.5F));
}

TEST_F(Loading, UnreadableFilesAreNamed) {
    write("other.yaml", "{}");
    EXPECT_THAT(only_error(folder / "gone.yaml"),
                HasSubstr("gone.yaml: error: cannot read the file: No such file"));
    EXPECT_THAT(only_error(folder), HasSubstr("directory"));
}

TEST_F(Loading, FindsABehaviourBesideTheFile) {
    for (const std::string ending : {".yaml", ".yml", ".json"}) {
        write("in" + ending + "/wolf" + ending, R"({"vars": {"hunger": 1, "prey": "agent<sheep>"}})");
        EXPECT_EQ(only_error(write("in" + ending + "/sheep.yaml", sheep)), "") << ending;
    }
}

TEST_F(Loading, LooksNowhereElse) {
    write("wolf.yaml", wolf);
    EXPECT_THAT(only_error(write("pen/sheep.yaml", sheep)), HasSubstr("'wolf'"));
    write("lair.yaml", "[");
    EXPECT_THAT(only_error(write("pen/lamb.yaml", "vars: {foe: agent<../lair>}\nenter: let a = foe.a")),
                HasSubstr("'../lair' was not found"));
    EXPECT_FALSE(load_text({(folder / "sheep.yaml").string(), sheep}));
}

TEST_F(Loading, ABrokenNeighbourIsTheOnlyError) {
    const std::string path = write("sheep.yaml", sheep);
    write("wolf.yaml", "vars: [");
    EXPECT_THAT(only_error(path), HasSubstr("wolf.yaml:"));
    write("wolf.yaml", "vars: {hunger: flaot}");
    EXPECT_THAT(only_error(path), HasSubstr("wolf.yaml:1:16"));
    write("wolf.yaml", "behavior: fox");
    EXPECT_THAT(only_error(path), HasSubstr("its behaviour is called 'fox'"));
}

TEST_F(Loading, BehavioursLoadedTogetherComeBeforeNeighbours) {
    write("wolf.yaml", "[");
    const std::array paths{write("sheep.yaml", sheep), write("wild/grey.yaml", wolf)};
    const auto programs = load_all(paths);
    ASSERT_TRUE(programs) << programs.error().message();
    ASSERT_EQ(programs->size(), 2U);
    EXPECT_EQ((*programs)[0].name(), "sheep");
    EXPECT_EQ((*programs)[1].name(), "wolf");
}

TEST_F(Loading, ReportsEveryFileOnce) {
    const std::array paths{write("sheep.yaml", std::string(sheep) + "exit: fera = 1\n"),
                           write("wolf.yaml", std::string(wolf) + "stats:\n")};
    const auto programs = load_all(paths);
    ASSERT_FALSE(programs);
    ASSERT_EQ(programs.error().diagnostics().size(), 2U) << programs.error().message();
    EXPECT_EQ(programs.error().diagnostics()[0].file, paths[0]);
    EXPECT_EQ(programs.error().diagnostics()[1].file, paths[1]);
}

TEST_F(Loading, AUsedFileIsRelativeToItsUser) {
    write("parts/legs.json",
          R"({"use": "../tables/gait", "vars": {"foe": "agent<wolf>"}, "enter": "log foe.hunger"})");
    write("parts/wolf.yaml", "vars: {hunger: 1}");
    write("tables/gait.csv", "state,event,next\nwalk,hurry,run\n");
    World world;
    Population& sheep_flock = *world.add(*load(write("sheep.yaml", "states: {move: {use: parts/legs}}")));
    EXPECT_TRUE(sheep_flock.state("move.run"));
    EXPECT_THAT(only_error(write("lamb.yaml", "use: parts/leg")), HasSubstr("did you mean 'parts/legs'?"));
    EXPECT_THAT(only_error(write("ram.yaml", "use: parts")), HasSubstr("there is no file"));
}

TEST_F(Loading, ACycleIsFoundHoweverItsPathsAreSpelt) {
    write("parts/b.yaml", "use: ../parts/../a.yaml");
    EXPECT_THAT(only_error(write("a.yaml", "use: ./parts/b")), HasSubstr("cannot use itself"));
}

TEST_F(Loading, AWrittenCopyFindsItsUsedFilesFromAnotherFolder) {
    write("game/parts/legs.yaml", "states: {walk: }");
    const std::string original = write("game/sheep.yaml", "states: {move: {use: parts/legs}}");
    model::Behavior behavior = loader::read_draft(original).model.value();
    formats::rebase_uses(behavior, original, folder / "out/deep/sheep.yaml");
    const std::string text = formats::write_yaml(behavior);
    EXPECT_THAT(text, HasSubstr("use: ../../game/parts/legs\n"));
    EXPECT_EQ(only_error(write("out/deep/sheep.yaml", text)), "");
}

TEST_F(Loading, TextFindsWhatItNeedsAmongOthers) {
    const std::array others{SourceText{"unused.yaml", "["}, SourceText{"grey.yaml", wolf}};
    const auto program = load_text({"sheep.yaml", sheep}, others);
    ASSERT_TRUE(program) << program.error().message();
    EXPECT_EQ(program->name(), "sheep");
}

}  // namespace
}  // namespace formic
