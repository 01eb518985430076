// Compiling a program again from the text that it keeps.
#include "loader/origin.hpp"

#include <array>
#include <filesystem>
#include <functional>
#include <string>

#include <gmock/gmock.h>

#include <formic/formic.hpp>

#include "formats/in_folder.hpp"
#include "formats/keeper.hpp"
#include "program/program_data.hpp"

namespace formic::testing {
namespace {

using runtime::Origin;
using runtime::ProgramData;

// As a recording gives it back: no two sources are one object.
Origin stored_origin(const Program& program) {
    Origin origin = ProgramData::of(program).origin;
    for (Origin::File& file : origin.files)
        file.source = std::make_shared<const SourceFile>(file.source->name(), file.source->text());
    return origin;
}

std::string outline(const Program& program) {
    const ProgramData& data = ProgramData::of(program);
    std::string text = data.name + ":";
    for (const runtime::Variable& variable : data.variables) text += " " + variable.name;
    for (runtime::StateIndex state = runtime::root_state + 1; state < data.states_end(); ++state)
        text += " " + data.path(state);
    for (const runtime::Remote& remote : data.remotes) text += " " + remote.behavior + "." + remote.variable;
    return text;
}

class Origins : public InFolder {
protected:
    // Twice, because a replayed world can be recorded in its turn.
    [[nodiscard]] std::string without_files(const Program& program) const {
        std::filesystem::current_path(start);
        std::filesystem::remove_all(folder);
        const Program once = *loader::compile_origin(stored_origin(program));
        const Program twice = *loader::compile_origin(stored_origin(once));
        EXPECT_EQ(outline(twice), outline(program));
        EXPECT_EQ(ProgramData::of(twice).nodes.size(), ProgramData::of(program).nodes.size());
        return outline(twice);
    }
};

TEST_F(Origins, TheSampleRunsTheSame) {
    const Program keeper = *load(sample("format_1.yaml"));
    EXPECT_EQ(story_of_keepers(*loader::compile_origin(stored_origin(keeper))), story_of_keepers(keeper));
    EXPECT_EQ(ProgramData::of(keeper).origin.files[0].source, ProgramData::of(keeper).where.file);
}

TEST_F(Origins, NestedUsesAndTheirNeighbours) {
    write("sheep.yaml", "states: {graze: {use: parts/flee}}\n");
    write("parts/flee.yaml",
          "vars: {foe: agent<wolf>, fear: 0}\nupdate: fear = foe.hunger\nuse: ../走/run\n");
    write("parts/wolf.json", R"({"vars": {"hunger": 3}})");
    write("走/run.yaml", "\xEF\xBB\xBFstates: {fast: }\r\n");
    std::filesystem::current_path(folder);
    EXPECT_EQ(without_files(*load("sheep.yaml")), "sheep: foe fear graze graze.fast wolf.hunger");
}

TEST_F(Origins, OneFileByWayOfALink) {
    write("parts/moves.yaml", "trees: {rest: {wait: 1s}}\n");
    write("one.yaml", "use: parts/moves\n");
    write("two.yaml", "use: link/moves\n");
    std::filesystem::create_directory_symlink("parts", folder / "link");
    // Taken for two files, they would be rivals for the subtree.
    const std::string cat =
        write("cat.yaml", "states: {a: {use: one}, b: {use: two}, c: {tree: {subtree: rest}}}\n");
    EXPECT_EQ(without_files(*load(cat)), "cat: a b c");
}

TEST_F(Origins, CompanionsStillImplyTheLeader) {
    const auto pack =
        *load_all(std::array{write("a.yaml", "behavior: chief\nmembers: pup\nvars: {mood: 1}\n"),
                             write("b/c.yaml", "behavior: pup\nvars: {x: 0}\nupdate: x = leader.mood\n")});
    EXPECT_EQ(without_files(pack[1]), "pup: x chief.mood");
    EXPECT_EQ(without_files(pack[0]), "chief: mood");
}

TEST_F(Origins, OtherFormats) {
    write("door.CSV", "state,event,next\nshut,push,open\n");
    const Program table = *load(write("gate.yaml", "use: door.CSV\n"));
    const Program chart =
        *load(write("lamp.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
        <state id="off"><transition event="flip" target="on"/></state><state id="on"/></scxml>)"));
    EXPECT_EQ(without_files(table), "gate: shut open");
    EXPECT_THAT(without_files(chart), ::testing::EndsWith(" off on"));
}

TEST_F(Origins, TextsOfWhichOneIsUnreadableAndUnused) {
    const std::array<SourceText, 2> others{{{"junk.yaml", "\xFF"}, {"x/part.yaml", "states: {in: }"}}};
    EXPECT_EQ(without_files(*load_text({"x/whole.yaml", "use: ./part"}, others)), "whole: in");
}

TEST_F(Origins, BuildersWithTheirCompanions) {
    Builder wolf("wolf");
    wolf.var("hunger", 3);
    Builder sheep("farm/sheep.csv");
    sheep.var("fear", 0).param("nerve", 1).var("foe", {.type = "agent<wolf>"});
    sheep.state("graze").use("part").update("fear = foe.hunger\nfear *= nerve").enter("").after("1s");
    const Program built = *sheep.build({&wolf}, std::array{SourceText{"part.yaml", "states: {in: }"}});
    EXPECT_EQ(without_files(built), "farm/sheep.csv: fear foe nerve graze graze.in wolf.hunger");
}

TEST_F(Origins, NonsenseIsRefused) {
    write("part.yaml", "states: {in: }\n");
    const Origin sound = stored_origin(*load(write("whole.yaml", "use: part\n")));
    const auto with_text = [&](const std::string& text) {
        return Origin::File{sound.files[1].path,
                            std::make_shared<const SourceFile>(sound.files[1].path, text)};
    };
    const std::vector<std::function<void(Origin&)>> damages{
        [](Origin& o) { o = {}; },
        [](Origin& o) { o.own = 1; },
        [](Origin& o) { o.given = 3; },
        [](Origin& o) { o.on_disk = false; },
        [](Origin& o) { o.files[1].source = nullptr; },
        [](Origin& o) { o.files.pop_back(); },  // It is still on the disk.
        [&](Origin& o) { o.files[1] = with_text("states: {\xFF: }"); },
        [&](Origin& o) { o.files[1] = with_text("use: whole"); },
        [&](Origin& o) { o.files.push_back(with_text("states: {out: }")); },
    };
    EXPECT_TRUE(loader::compile_origin(sound));
    for (std::size_t i = 0; i < damages.size(); ++i) {
        Origin damaged = sound;
        damages[i](damaged);
        EXPECT_FALSE(loader::compile_origin(damaged)) << i;
    }
}

}  // namespace
}  // namespace formic::testing
