// Loading through a game's own callback, and from many texts.
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <formic/formic.hpp>

#include "formats/in_folder.hpp"
#include "program/program_data.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Pak : public InFolder {
protected:
    std::string error_of(const std::string& path) {
        const Result<Program> program = source.load(path);
        return program ? "" : program.error().message();
    }

    [[nodiscard]] std::vector<SourceText> texts() const {
        std::vector<SourceText> all;
        all.reserve(files.size());
        for (const auto& [name, text] : files) all.push_back({name, text});
        return all;
    }

    [[nodiscard]] std::string error_among_texts(std::string_view text) const {
        const Result<Program> program = load_text({"pup.yaml", text}, texts());
        return program ? "" : program.error().message();
    }

    std::map<std::string, std::string> files;
    std::map<std::string, int> reads;
    Loader source{[this](const std::string& path) -> std::optional<std::string> {
        ++reads[path];
        if (!files.contains(path)) return std::nullopt;
        return files.at(path);
    }};
    World world;
};

TEST_F(Pak, ServesUsedFilesAndNeighboursByPlainPaths) {
    files = {{"ai/sheep.yaml", "use: ./../parts/legs\nvars: {foe: agent<wolf>}\nenter: log foe.hunger"},
             {"ai/wolf.json", R"({"vars": {"hunger": 1}})"},
             {"parts/legs.csv", "\xEF\xBB\xBFstate,event,next\r\nwalk,hurry,run\r\n"}};
    EXPECT_TRUE(world.add(*source.load("./ai/sheep.yaml"))->state("run"));
    for (const auto& [path, count] : reads) EXPECT_THAT(path, ::testing::Not(HasSubstr("./")));
}

TEST_F(Pak, ACallReadsEachFileOnceAndNoneThatItDoesNotNeed) {
    files = {{"base.yaml", "vars: {hp: 1}"}, {"unused.yaml", "["}};
    std::vector<std::string> paths;
    for (int i = 0; i < 40; ++i) {
        paths.push_back("kind" + std::to_string(i) + ".yaml");
        files[paths.back()] = "use: base.yaml";
    }
    EXPECT_EQ(source.load_all(paths)->size(), 40U);
    EXPECT_EQ(reads.size(), 41U);
    for (const auto& [path, count] : reads) EXPECT_EQ(count, 1) << path;
}

TEST_F(Pak, ALaterCallSeesAnEdit) {
    files = {{"a.yaml", "use: b"}, {"b.yaml", "states: {one: }"}};
    EXPECT_EQ(error_of("a.yaml"), "");
    files["b.yaml"] = "states: {two: }";
    EXPECT_TRUE(world.add(*source.load("a.yaml"))->state("two"));
    files.erase("b.yaml");
    EXPECT_THAT(error_of("a.yaml"), StartsWith("a.yaml:1:6: error: there is no file 'b'"));
}

TEST_F(Pak, BadFilesGetLocatedErrors) {
    files = {{"loop.yaml", "use: in/../loop"},
             {"huge.yaml", std::string((32U << 20U) + 1, ' ')},
             {"user.yaml", "use: huge"},
             {"latin.yaml", "vars:\r\n  caf\xE9: 1"},
             {"wide.yaml", std::string("a\0:\0", 4)},
             {"script.lua", "return {}"}};
    EXPECT_THAT(error_of("gone.yaml"), StartsWith("gone.yaml: error: cannot read the file"));
    EXPECT_THAT(error_of(write("on_disk.yaml", "{}")), HasSubstr("there is no such file"));
    EXPECT_THAT(error_of("loop.yaml"), StartsWith("loop.yaml:1:6: error:"));
    EXPECT_THAT(error_of("user.yaml"), StartsWith("huge.yaml: error: the file is larger than 32 MiB"));
    EXPECT_THAT(error_of("latin.yaml"), StartsWith("latin.yaml:2:6: error: this is not UTF-8"));
    EXPECT_THAT(error_of("wide.yaml"), HasSubstr("UTF-16"));
    EXPECT_THAT(error_of("script.lua"), HasSubstr("formic::lua"));
}

TEST_F(Pak, TheWatcherSeesEditsThroughTheCallback) {
    files = {{"ai/ant.yaml", "use: legs"}, {"ai/legs.yaml", "states: {one: }"}};
    *world.add(*source.load("ai/ant.yaml"));
    Watcher watcher(world, source);
    source = Loader();
    const auto news = [&] {
        std::string all;
        for (int i = 0; i < 6; ++i) {
            if (const auto outcome = watcher.poll())
                all += *outcome ? "reloaded" : outcome->error().message();
        }
        return all;
    };
    EXPECT_EQ(news(), "");
    files["ai/legs.yaml"] = "states: {two: }";
    EXPECT_FALSE(watcher.poll());
    EXPECT_TRUE(watcher.poll().value());
    EXPECT_TRUE(world.populations().front()->state("two"));
    files["ai/legs.yaml"] = "";
    EXPECT_EQ(news(), "");
    files["ai/legs.yaml"] = "use: feet";
    EXPECT_THAT(news(), HasSubstr("there is no file 'ai/feet'"));
    files["ai/feet.yaml"] = "states: {three: }";
    EXPECT_EQ(news(), "reloaded");
}

TEST_F(Pak, ARecordingHoldsOnlyTheTextsThatWereNeeded) {
    files = {{"base.yaml", "vars: {hp: 1}"},
             {"other.yaml", "behavior: wolf_2\nuse: base\nvars: {foe: agent<wolf>, needless: 1}"},
             {"wild.yaml", "behavior: wolf\nuse: base"}};
    *world.add(*load_text({"pup.yaml", "vars: {foe: agent<wolf>}\nupdate: log foe.hp"}, texts()));
    const std::string path = write("run.replay", "");
    *world.record(path);
    *world.tick(0.1);
    *world.stop_recording();
    Replay replay = *Replay::open(path);
    EXPECT_TRUE(replay.step());
    std::vector<std::string> kept;
    const Program& program = replay.world().populations().front()->program();
    for (const auto& file : runtime::ProgramData::of(program).origin.files) kept.push_back(file.path);
    EXPECT_THAT(kept, ::testing::ElementsAre("pup.yaml", "base.yaml", "wild.yaml"));
}

TEST_F(Pak, ATextIsFoundHoweverItSpellsItsName) {
    for (const std::string name :
         {"behavior: wolf", "'behavior' : \"wolf\"", "behavior: # grey\r\n  wolf", R"(behavior: "w\x6Flf")",
          "params: {a: &n wolf}\nbehavior: *n", "? behavior\n: wolf"}) {
        files = {{"grey.yaml", name + "\nvars: {hp: 1}"}};
        EXPECT_THAT(error_among_texts("vars: {foe: agent<wolf>}\nupdate: log foe.hp"),
                    ::testing::Not(HasSubstr("not found")))
            << name;
    }
    files = {{"grey.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="wolf">
        <datamodel><data id="hp" expr="1"/></datamodel><state id="a"/></scxml>)"}};
    EXPECT_EQ(error_among_texts("vars: {foe: agent<wolf>}\nupdate: log foe.hp"), "");
}

TEST_F(Pak, ATextImpliesTheLeaderThroughTheFilesThatItUses) {
    files = {{"chief.yaml", "use: middle\nvars: {mood: 1}"},
             {"middle.yaml", "behavior: chief\nuse: pack"},
             {"pack.yaml", "behavior: chief\nmembers: pup"}};
    EXPECT_EQ(error_among_texts("update: log leader.mood"), "");
    files["heir.yaml"] = "use: chief";
    EXPECT_EQ(error_among_texts("update: log leader.mood"), "");
    files["rival.yaml"] = "members: pup";
    EXPECT_THAT(error_among_texts("update: log leader.mood"), HasSubstr("name its behaviour at the top"));
}

}  // namespace
}  // namespace formic::testing
