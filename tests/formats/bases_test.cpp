// Lists under `use`, kinds, and the declarations that bases share.
#include <string>

#include "formats/family.hpp"
#include "formats/in_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

std::string speaker(const std::string& word) {
    return "events: {go: , quit: }\nenter: log '" + word + "'\nexit: log '" + word +
           "'\non: {go: {do: log '" + word + "', continue: true}}\n";
}

TEST(SeveralBases, EachIsJoinedOnceAndOverThoseBeforeIt) {
    const Family files{{"base.yaml", speaker("base") + "states: {rest: , work: }"},
                       {"a.yaml", speaker("a") + "use: base\ninitial: rest"},
                       {"b.yaml", speaker("b") + "use: base\ninitial: work"}};
    Member root(speaker("user") + "use: [a, b, a, base]", files);
    EXPECT_EQ(root.tick(), "base a b user");
    EXPECT_EQ(root.states(), "work");
    EXPECT_EQ(root.hear("go"), "user b a base");

    Member state("states: {busy: {use: [b, a], on: {quit: away}}, away: }", files);
    EXPECT_EQ(state.tick(), "base b a");
    EXPECT_EQ(state.states(), "busy.rest");
    EXPECT_EQ(state.hear("quit"), "a b base");
}

TEST(SeveralBases, ALadderOfDiamondsStaysSmall) {
    Family files{{"d15.yaml", "vars: {n: 0}\nenter: n += 1"}};
    for (int i = 0; i < 15; ++i) {
        const std::string level = std::to_string(i);
        const std::string next = "use: d" + std::to_string(i + 1);
        files.emplace_back("d" + level + ".yaml",
                           std::string("use: [l").append(level).append(", r").append(level).append("]"));
        files.emplace_back("l" + level + ".yaml", next);
        files.emplace_back("r" + level + ".yaml", next);
    }
    EXPECT_EQ(Member("use: d0", files).get("n"), Value(1.0F));
}

TEST(SeveralBases, ADeclarationReplacesThoseOfTheFilesThatItsOwnUses) {
    const Family files{{"base.yaml", "params: {speed: 1}\nvars: {hp: {type: float, initial: 5}}"},
                       {"fast.yaml", "use: base\nparams: {speed: 9}"},
                       {"slow.yaml", "use: base\nparams: {speed: 0.5}"},
                       {"tough.yaml", "use: base\nvars: {hp: {type: float, initial: 10 * speed}}"},
                       {"frail.yaml", "use: base\nvars: {hp: {type: float, initial: 1}}"},
                       {"settled.yaml", "use: [fast, slow]\nparams: {speed: 3}"}};
    for (const char* text : {"use: [fast, tough]", "use: [tough, fast]", "use: [base, tough, fast]"})
        EXPECT_EQ(Member(text, files).get("hp"), Value(90.0F)) << text;
    EXPECT_EQ(Member("use: [fast, slow, settled]", files).get("speed"), Value(3.0F));
    EXPECT_EQ(Member("use: [tough, frail]\nvars: {hp: 7}", files).get("hp"), Value(7.0F));
    expect_one_error_each(
        files, {{"use: [fast, slow]", "user.yaml:1:13", "fast.yaml:2 and slow.yaml:2 give 'speed'"},
                {"use: [tough, frail]", "user.yaml:1:14", "declare it in this file"},
                {"use: [fast, tuogh]", "user.yaml:1:13", "did you mean 'tough'?"}});
}

TEST(SeveralBases, AFileThatLendsASubtreeReplacesNothing) {
    const Family files{
        {"base.yaml", "params: {top: 100}\nfunctions: {power: {value: 1}}\nupdate: log top, power()"},
        {"grunt.yaml",
         "use: base\nparams: {top: 30}\nfunctions: {power: {value: 2}}\ntrees: {rest: {wait: 1s}}"}};
    EXPECT_EQ(Member("use: base\ntree: {subtree: rest, from: grunt}", files).tick(), "100 1");
}

TEST(SeveralBases, TheUserGivesAnEnumItsDefaultByTheValueAlone) {
    const Family files{
        {"base.yaml", "enums: {side: [crown, horde]}\nparams: {faction: side}\nupdate: log faction"}};
    for (const std::string value : {"horde", "'horde'", "{type: side, default: horde}"})
        EXPECT_EQ(Member("use: base\nparams: {faction: " + value + "}", files).tick(), "horde");
    expect_one_error_each(files, {{"use: base\nparams: {faction: hoard}", "user.yaml:2:10",
                                   "is not a value of the enum 'side'"}});
}

TEST(SeveralBases, WhatNoWorldCouldRunIsRefusedAtOnce) {
    const Family files{{"hollow.yaml", "functions: {act: {abstract: true}}"},
                       {"base.yaml", "params: {top: 1}"}};
    expect_one_error_each(files, {{"use: hollow\nfunctions: {act: {do: spawn hollow}}\nenter: act()",
                                   "user.yaml:2:23", "'hollow' is abstract"},
                                  {"use: base\nwith: {top: 2}\nvars: {foe: agent<base>}\nenter: log foe.top",
                                   "user.yaml:4:16", "declare it again under 'params'"}});
}

TEST(SeveralBases, TheUserChoosesWhatAFullListDoes) {
    const Family files{
        {"base.yaml", "vars: {xs: 'list<int, 1>'}\nenter: append(xs, 1); append(xs, 2); log xs[0]"}};
    EXPECT_EQ(Member("use: base\nvars: {xs: {type: 'list<int, 1>', when_full: drop_oldest}}", files).tick(),
              "2");
    expect_one_error_each(
        files, {{"use: base\nvars: {xs: 'list<int, 2>'}", "user.yaml:2:8", "list<int, 1> in base.yaml:1"}});
}

TEST(SeveralBases, WithGoesToEachFileThatHasTheParam) {
    const Family files{{"base.yaml", "params: {n: 1}\nenter: log n"},
                       {"plain.yaml", "use: base"},
                       {"two.yaml", "use: base\nwith: {n: 2}"},
                       {"three.yaml", "use: base\nwith: {n: 3}"},
                       {"other.yaml", "params: {n: 1, m: 1}\nenter: log n + m"}};
    EXPECT_EQ(Member("use: [plain, other]\nwith: {n: 5, m: 20}", files).tick(), "5 25");
    EXPECT_EQ(Member("use: [plain, two]", files).tick(), "2");
    EXPECT_EQ(Member("use: [two, plain]", files).tick(), "2");
    EXPECT_EQ(Member("use: [two, plain]\nwith: {n: 7}", files).tick(), "7");
    EXPECT_EQ(Member("use: [base, two, three]\nwith: {n: 4}", files).tick(), "4");
    expect_one_error_each(files,
                          {{"use: [two, three]", "three.yaml:2:11", "two.yaml:2 gives 'n' another value"},
                           {"use: [plain, other]\nwith: {k: 1}", "user.yaml:2:8", "have no param 'k'"}});
}

TEST(JoinedEnums, ABasesEnumIsKnownEverywhere) {
    const Family files{
        {"base.yaml", "enums: {mood: [calm, angry]}\nvars: {usual: mood}"},
        {"same.yaml", "enums: {mood: [calm, angry]}\nvars: {usual: {type: mood, default: calm}}"},
        {"other.yaml", "enums: {mood: [angry, calm]}"}};
    Member member(R"(
use: [base, same]
vars: {quoted: "mood", seen: "map<int, mood, 2>"}
events: {go: {how: mood}}
functions: {is_calm: {params: {m: mood}, value: m == 'calm'}}
trees: {say: {params: {m: mood}, tree: {do: log m}}}
on: {go: {do: "log usual, quoted, seen[3], is_calm(usual), event.how"}}
tree: {subtree: say})",
                  files);
    EXPECT_EQ(member.hear("go"), "calm calm calm true calm calm");
    expect_one_error_each(
        files, {{"use: [base, other]", "base.yaml:1:9", "an enum of [angry, calm] in other.yaml:1"},
                {"use: base\nvars: {x: mod}\nenter: x = 'calm'", "user.yaml:2:11", "did you mean 'mood'?"},
                {"use: base\nvars: {x: 'list<mod, 2>'}", "user.yaml:2:17", "did you mean 'mood'?"},
                {"use: base\nhost: {f: {action: [mod]}}\nenter: f('calm')", "user.yaml:2:21", "'mood'"},
                {"use: base\nvars: {usual: symbol}", "user.yaml:2:8", "of type mood in base.yaml:2"}});
}

TEST(Kinds, AreWhatTheRootUsesAllTheWayUp) {
    const Family files{
        {"unit.yaml", "{}"}, {"enemy.yaml", "use: unit"}, {"flier.yaml", "{}"}, {"errand.yaml", "{}"}};
    Member member(R"(
use: [enemy, flier]
states: {a: {use: errand}}
update: log is(self, user), is(self, enemy), is(self, unit), is(self, flier), is(self, errand))",
                  files);
    EXPECT_EQ(member.tick(), "true true true true false");
}

TEST(Kinds, TheLeaderIsTheKindThatAllLeadersShare) {
    Family files{{"soldier.yaml", "{}"},
                 {"captain.yaml", "members: soldier\nvars: {rank: 1}"},
                 {"major.yaml", "use: captain\nvars: {medals: 2}"}};
    EXPECT_TRUE(load_member("use: soldier\nupdate: log leader.rank", files));
    EXPECT_FALSE(load_member("use: soldier\nupdate: log leader.medals", files));
    files.emplace_back("rival.yaml", "members: soldier\nvars: {rank: 1}");
    EXPECT_FALSE(load_member("use: soldier\nupdate: log leader.rank", files));
    files.emplace_back("own.yaml", "members: user\nvars: {pay: 1}");
    EXPECT_TRUE(load_member("use: soldier\nupdate: log leader.pay", files));
}

using KindsOnDisk = InFolder;

TEST_F(KindsOnDisk, AKindIsFoundThroughAnyonesUse) {
    write("lib/common.yaml", "behavior: unit\nvars: {hp: 7}\nfunctions: {act: {abstract: true}}");
    const std::string archer = write("ai/archer.yaml", "use: ../lib/common\nfunctions: {act: {do: hp = 1}}");
    const std::string trap = write("ai/trap.yaml", "vars: {foe: agent<unit>}\nenter: log foe.hp");
    EXPECT_THAT(load(trap).error().message(), HasSubstr("'unit'"));
    EXPECT_TRUE(load_all({trap, archer}));
    EXPECT_TRUE(
        load(write("ai/rival.yaml", "vars: {a: agent<unit>, b: agent<archer>}\nenter: log a.hp, b.hp")));
    // Its own base comes before a neighbour of that name.
    write("ai/unit.yaml", "vars: {size: 1}");
    EXPECT_TRUE(load(write("ai/medic.yaml", "use: archer\nvars: {a: agent<unit>}\nenter: log a.hp")));
}

}  // namespace
}  // namespace formic::testing
