// Resources, curves, `defer` and the settings of trees: as they are read, written, built and joined.
#include <fmt/core.h>

#include "formats/family.hpp"
#include "formats/keeper.hpp"
#include "formats/refusals.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"
#include "program/program_data.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

// The twin of samples/smith.yaml.
Builder built_smith() {
    using namespace tree;
    Builder smith("smith");
    smith.enumeration("metal", {"iron", "gold"}).resource("anvil", 1).var("master", {.type = "agent<smith>"});
    smith.resource("tongs", 2, {"pliers"}).var("heat", 0);
    smith.curve("urge", "{power: [0, 10], exponent: 2}").function("hot", {}, "heat > 3");
    smith.curve("glow", "{logistic: [10, 0], midpoint: 4, steepness: 6, output: [0.1, 0.9]}");
    smith.curve("ease", "linear: [-1, 1]").curve("wear", "piecewise: [[0, 1], [2.5, 0.25], [9, 0]]");
    smith.event("order", {{"size", {.type = "float"}}}).event("bell");
    const Node steps = sequence({run("blows += 1; total += blows; bar = 'gold'"), wait("0.5s")});
    smith.subtree("forge", with_id("job", with_memory(steps)), {{"total", {}}},
                  {{"blows", {.type = "int"}}, {"bar", {.type = "metal"}}});
    const Node forging = claim({subtree("forge", {{"total", "heat"}})}, "master.anvil", "ease(heat)", "1s");
    const Node cooling = with_finally("log hot()", with_finally("heat -= 1", succeed({})));
    StateBuilder work = smith.state("work").defer("order").defer("bell");
    work.tree(with_fall_through(
        best({{with_finally("log 'done'", forging), "glow(heat)"}, {cooling, "urge(heat) * wear(heat)"}})));
    work.after("2s").to("rest");
    StateBuilder rest = smith.state("rest");
    rest.tree(parallel_needs_first({wait_for("order", "event.size > 1", "heat += event.size"), wait("9s")}));
    rest.on("done").to("work");
    smith.state("away").defer("bell");
    return smith;
}

/// The world's hash after each tick, while three smiths share one anvil.
std::vector<std::uint64_t> story_of_smiths(const Program& program) {
    World world;
    Population& smiths = *world.add(program);
    const std::vector<Agent> agents = *smiths.create(3);
    for (const Agent agent : agents) *smiths.set(agent, "master", agents[0]);
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 40; ++tick) {
        if (tick % 6 == 5) *smiths.send(agents[1], *smiths.event("order"), {{"size", tick / 6}});
        *world.tick(0.25);
        hashes.push_back(world.hash());
    }
    EXPECT_EQ(*smiths.get(agents[0], "work.forge.bar"), Value(Symbol("gold")));
    return hashes;
}

TEST(Coordination, IsWrittenAsItWasRead) {
    const std::string text = read_sample("smith.yaml");
    EXPECT_EQ(formats::write_yaml(loader::read_draft(sample("smith.yaml")).model.value()), text);
}

TEST(Coordination, AJoinedModelKeepsTheVarsOfSubtreesInThose) {
    loader::Library library({loader::read_draft(sample("smith.yaml"))});
    const std::string text = formats::write_yaml(library.model_of(0).value());
    EXPECT_THAT(text, ::testing::Not(HasSubstr("work.forge")));
    EXPECT_EQ(story_of_smiths(program(text)), story_of_smiths(*load(sample("smith.yaml"))));
}

TEST(Coordination, IsBuiltLikeItsYamlTwin) {
    const Program built = *built_smith().build();
    const Program written = *load(sample("smith.yaml"));
    EXPECT_EQ(runtime::ProgramData::of(built).memory.fingerprint,
              runtime::ProgramData::of(written).memory.fingerprint);
    EXPECT_EQ(story_of_smiths(built), story_of_smiths(written));
}

TEST(Coordination, TheBuilderReportsMistakesOnTheirLines) {
    using namespace tree;
    Builder wrong("wrong");
    const std::uint32_t line = __LINE__;
    wrong.resource("seats", -1);
    wrong.curve("flat", "{linear: [1, 1]}");
    wrong.function("twice", {}, "2").curve("twice", "{linear: [0, 1]}");
    wrong.subtree("dig", fail({}), {}, {{"a b", {}}});
    wrong.state("a").defer("fire");
    wrong.state("b").tree(with_memory(wait("1s")));
    wrong.state("c").tree(with_fall_through(selector({fail({})})));
    wrong.state("d").tree(claim({}, "seats"));
    wrong.state("e").tree(claim({fail({})}, "seat"));
    const std::array messages{
        "negative",      "is empty",           "already a function",       "cannot be a name",
        "unknown event", "'memory' goes with", "'fall_through' goes with", "needs a child",
        "mean 'seats'"};
    const auto result = wrong.build();
    ASSERT_FALSE(result);
    const auto diagnostics = result.error().diagnostics();
    ASSERT_EQ(diagnostics.size(), messages.size()) << result.error().message();
    for (std::size_t i = 0; i < messages.size(); ++i) {
        EXPECT_EQ(diagnostics[i].line, line + 1 + i);
        EXPECT_THAT(diagnostics[i].text, HasSubstr(messages[i]));
    }
}

TEST(Coordination, EachMistakeGivesOneError) {
    expect_refused({
        {"resources: {r: }", "1:16", "a whole number from 0"},
        {"resources: {r: -1}\ntree: {claim: fail, of: r}", "1:16", "a whole number from 0"},
        {"resources: [r]\ntree: {claim: fail, of: r}", "1:12", "'name: capacity'"},
        {"resources: {r: {renamed_from: s}}", "1:13", "needs a 'capacity'"},
        {"resources: {r: 1}\nvars: {r: 0}", "2:8", "already declared as a resource"},
        {"tree: {claim: fail}", "1:8", "'claim' needs 'of'"},
        {"tree: {claim: fail, of: }", "1:25", "expected an expression"},
        {"tree: {claim: {wait: 1s, of: r}}", "1:26", "'of' belongs beside 'claim'"},
        {"tree: {wait: 1s, patience: 1s}", "1:18", "'patience' belongs beside 'claim'"},
        {"tree: {wait_for: [a, b]}", "1:18", "the name of an event"},
        {"tree: {waitfor: e, do: log 1}", "1:8", "did you mean 'wait_for'?"},
        {"tree: {do: log 1, when: true}", "1:19", "'when' belongs beside 'wait_for'"},
        {"tree: {sequence: [fail, finally: log 1]}", "1:25", "beside the key of any node"},
        {"states: {a: {finally: log 1}}", "1:14", "a state has 'exit'"},
        {"tree: {wait: 1s}\nfinally: log 1", "2:1", "belongs beside a node"},
        {"tree: {reactive_sequence: [fail], memory: true}", "1:35", "'sequence' or 'selector'"},
        {"tree: {selector: [fail], fall_through: true}", "1:26", "'best' or 'random'"},
        {"tree: {sequence: [fail], memory: yes, id: j}\nenter: reset j", "1:34", "true or false"},
        {"tree: {cooldown: , for: 1, id: j}\nenter: reset j", "1:18", "expected a node"},
        {"tree: {cooldwn: fail, for: 1, id: j}\nenter: log ready(j)", "1:8", "did you mean 'cooldown'?"},
        {"defer: {e: }", "1:8", "the name of an event"},
    });
}

TEST(Coordination, ANodeWithNoStatementsKeepsItsFinally) {
    EXPECT_EQ(Member("tree: {do: [~], finally: log 'end'}", {}).tick(), "end");
}

TEST(SubtreeVars, EachMistakeGivesOneError) {
    const auto used = [](std::string_view body) {
        return fmt::format("trees: {{t: {{{}}}}}\ntree: {{subtree: t}}\nparams: {{n: 5}}", body);
    };
    expect_refused({
        {used("vars: {a.b: 0}, tree: fail"), "1:20", "cannot be a name"},
        {used("vars: {a: mod}, tree: {do: a = 1}"), "1:23", "neither a value nor a type"},
        {"trees: {t: {vars: {a: {type: mod}}, tree: fail}}", "1:30", "unknown type 'mod'"},
        {"trees: {t: {vars: {a: 0}, abstract: true}}", "1:20", "an abstract subtree has no 'vars'"},
        {"trees: {t: {vars: {a: 0}, tree: fail}}\ntree: {subtree: t, with: {a: 1}}", "2:27",
         "one of its vars"},
        {used("params: {a: 1}, vars: {a: 0}, tree: fail"), "1:36", "a param or a var 'a' already"},
        {used("params: {n: 1}, vars: {a: {type: float, initial: n}}, tree: fail"), "1:62",
         "the subtree's 'n'"},
        {used("params: {m: 1}, vars: {a: {type: float, initial: m}}, tree: fail"), "1:62",
         "the subtree's 'm'"},
    });
}

TEST(SubtreeVars, AreNeverSharedByTwoUses) {
    Member member(R"(
trees:
  t: &counter {vars: {n: int}, tree: {do: n += 1; log n}}
  t#2: *counter
tree: {sequence: [subtree: t, subtree: t#2, subtree: t, subtree: t#2]})",
                  {});
    EXPECT_EQ(member.tick(), "1 1 1 1");
    EXPECT_EQ(member.get("t#3.n"), Value(1));
}

TEST(SubtreeVars, CountTowardsTheLimits) {
    const auto behavior = [](int vars, int uses, const std::string& state) {
        std::string text = "trees:\n  t:\n    tree: {do: v0 = 1}\n    vars:\n";
        for (int i = 0; i < vars; ++i) text += fmt::format("      v{}: 0\n", i);
        text += "states:\n- name: " + state + "\n  tree:\n    sequence:\n";
        for (int i = 0; i < uses; ++i) text += "    - subtree: t\n";
        return load_text({"test.yaml", text});
    };
    const auto says = [](const char* part) { return ::testing::Field(&Diagnostic::text, HasSubstr(part)); };
    const auto errors_of = [](const Result<Program>& result) {
        const auto found = result ? std::span<const Diagnostic>() : result.error().diagnostics();
        return std::vector(found.begin(), found.end());
    };
    EXPECT_THAT(errors_of(behavior(100, 102, "s")), ::testing::ElementsAre(says("at most 10000")));
    EXPECT_THAT(errors_of(behavior(100, 100, std::string(500'000, 's'))),
                ::testing::ElementsAre(says("8 MiB"), says("64 MiB")));
}

const Family workshop{{"base.yaml", R"(
enums: {metal: [iron, gold]}
params: {pace: 1}
resources: {anvil: 1}
events: {order: , bell: , go: }
curves: {urge: {linear: [0, 10]}}
trees:
  forge:
    vars: {bar: metal, rest: {type: float, initial: pace * 2}}
    tree: {do: "log bar, rest, urge(5), free(anvil); bar = 'gold'"}
states:
  busy:
    defer: order
    tree: {claim: {subtree: forge}, of: anvil}
    on: {go: idle}
  idle:
    on: {order: {do: log 'order'}, bell: {do: log 'bell'}}
)"},
                      {"other.yaml", "resources: {anvil: 3}\ncurves: {urge: {linear: [0, 20]}}"},
                      {"seats.yaml", "params: {anvil: {type: int}}"},
                      {"more.tuned.yaml", "params: {anvil: 4}"},
                      {"less.tuned.yaml", "params: {anvil: -1}"}};

std::string first_forging(const std::string& user) {
    Member member(user, workshop);
    member.tick();
    return member.tick();
}

TEST(JoinedCoordination, AUsedFileKeepsItsResourcesCurvesAndVars) {
    EXPECT_EQ(first_forging("use: base"), "iron 2 0.5 0");
    EXPECT_EQ(first_forging("states: {shop: {use: base, with: {pace: 3}}}"), "iron 6 0.5 0");
    EXPECT_EQ(first_forging("tree: {claim: {subtree: forge, from: base}, of: anvil}"), "iron 2 0.5 0");
    EXPECT_EQ(Member("states: {shop: {use: base}}", workshop).get("shop.busy.forge.bar"),
              Value(Symbol("iron")));
}

TEST(JoinedCoordination, TheUserReplacesThem) {
    EXPECT_EQ(first_forging("use: base\nresources: {anvil: 3}"), "iron 2 0.5 2");
    EXPECT_EQ(first_forging("use: base\ntuned: more.tuned.yaml"), "iron 2 0.5 3");
    EXPECT_EQ(first_forging("use: base\ncurves: {urge: {power: [0, 10], exponent: 2}}"), "iron 2 0.25 0");
    EXPECT_EQ(first_forging("use: base\nfunctions: {urge: {params: {n: float}, value: n}}"), "iron 2 5 0");
    EXPECT_EQ(
        first_forging(
            "use: base\ntrees: {forge: {vars: {cast: {type: metal, default: gold}}, tree: {do: log cast}}}"),
        "gold");
}

TEST(JoinedCoordination, AnExtensionDefersMore) {
    Member member("use: base\nextend: {busy: {defer: bell}}\ntrees: {forge: succeed}", workshop);
    EXPECT_EQ(member.hear("bell"), "");
    EXPECT_EQ(member.hear("order"), "");
    EXPECT_EQ(member.hear("go"), "bell order");
}

TEST(JoinedCoordination, WhatDoesNotAgreeIsOneError) {
    expect_one_error_each(
        workshop,
        {{"use: base\nwith: {anvil: 2}", "user.yaml:2:8", "it is one of its resources"},
         {"use: base\nparams: {anvil: {type: int}}", "user.yaml:2:10", "but under resources"},
         {"use: seats\nresources: {anvil: 1}", "user.yaml:2:13", "but under params"},
         {"use: [base, other]\ncurves: {urge: {linear: [0, 1]}}", "user.yaml:1", "give 'anvil' different"},
         {"use: [base, other]\nresources: {anvil: 1}", "user.yaml:1", "both declare 'urge'"},
         {"use: base\ntuned: less.tuned.yaml", "", "below its min"}});
}

TEST(Coordination, TakesNamesOfAnyScript) {
    Member member(R"(
resources: {наковальня: 1}
events: {订单: {数量: float}}
curves: {饥饿: {linear: [0, 4]}}
trees:
  ковка:
    vars: {удары: 0}
    tree: {wait_for: 订单, when: event.数量 > 0, do: удары = 饥饿(event.数量)}
states:
  工作:
    defer: [订单]
    tree: {id: 任务, memory: true, sequence: [{claim: {subtree: ковка}, of: наковальня}], finally: reset 任务})",
                  {});
    member.tick();
    member.tick();
    *member.population.send(member.agent, *member.population.event("订单"), {{"数量", 1}});
    member.tick();
    EXPECT_EQ(member.get("工作.ковка.удары"), Value(0.25F));
}

}  // namespace
}  // namespace formic::testing
