#include <sstream>

#include "support/behaviors.hpp"
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

class Graph : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("awkward.yaml", R"(
behavior: graph
vars: {mood: symbol, n: 0}
transitions:
  - when: mood == '"<b>&lt;%; direction LR'
    to: node
  - when: n < 1
    do: n += 1
states:
  node:
    initial: 守卫
    transitions: [{after: 1s, to: end}, {after: 2s, to: edge}, {after: 3s, to: node}]
    states:
      edge:
        transitions: [{after: 4s, to: node}]
      守卫:
  end:
)");
    }
};

TEST_F(Graph, MermaidNestsStatesAndLabelsArrows) {
    EXPECT_EQ(formic("graph examples/guard/guard.yaml --format mermaid").out, R"(stateDiagram-v2
    [*] --> s2
    state "idle" as s2
    state "combat" as s3 {
        [*] --> s4
        state "chase" as s4
        state "attack" as s5
    }
    s2 --> s3 : when dist #60; sight
    s3 --> s2 : when dist #62; sight #42; 1.5
    s4 --> s5 : when dist #60;= reach
    s5 --> s4 : when dist #62; reach
    s5 --> s5 : after 1s
)");
}

TEST_F(Graph, MermaidKeepsTextAsText) {
    const std::string text = formic("graph awkward.yaml --format mermaid").out;
    EXPECT_THAT(text,
                HasSubstr("any1 --> s2 : when mood == '#34;#60;b#62;#38;lt#59;#37;#59; direction#32;LR'\n"));
    EXPECT_THAT(text, HasSubstr("any1 --> any1 : when n #60; 1 (stays)\n"));
    EXPECT_THAT(text, HasSubstr("[*] --> s4\n"));
}

TEST_F(Graph, DotEndsArrowsAtTheBordersOfBoxes) {
    const std::string text = formic("graph examples/guard/guard.yaml").out;
    EXPECT_THAT(text, HasSubstr("subgraph cluster3 {"));
    EXPECT_THAT(text, HasSubstr(R"(s2 -> s3 [label=" when dist < sight ", lhead=cluster3)"));
    EXPECT_THAT(text, HasSubstr(R"(s3 -> s2 [label=" when dist > sight * 1.5 ", ltail=cluster3)"));
}

TEST_F(Graph, GraphvizDrawsTheTextAsWrittenWithoutWarnings) {
    if (shell("dot -V").status != 0) GTEST_SKIP() << "Graphviz is not installed";
    const Outcome drawn = formic("graph awkward.yaml | dot -Tsvg");
    EXPECT_EQ(drawn.status, 0);
    EXPECT_THAT(drawn.err, ::testing::Not(HasSubstr("Warning")));
    EXPECT_THAT(drawn.out, HasSubstr("&quot;&lt;b&gt;&amp;lt;%; direction LR"));
    EXPECT_THAT(drawn.out, HasSubstr(">守卫<"));
}

TEST_F(Graph, ShowsRegionsHistoryStacksAndChance) {
    write("boss.yaml", R"(
events: {stun: , look: }
on: {stun: {push: stunned, force: true}}
states:
  fight:
    parallel: true
    states:
      legs:
        history: shallow
        states:
          walk: {transitions: [{after: 1s, random: {walk: 3, back: 1}}]}
          fall: {final: failure}
      arms:
        states:
          again: {restores: deep}
          aim: {transitions: [{every: 1s, best: {fire: 2}}]}
          fire: {final: true}
  stunned:
    interruptible: false
    transitions: [{after: 2s, pop: true}, {on: look, to: [walk, again]}]
)");
    EXPECT_EQ(formic("graph boss.yaml --format mermaid").out, R"mermaid(stateDiagram-v2
    [*] --> s2
    state "any state" as any1
    state "pop" as pop1
    state "fight (parallel)" as s2 {
        state "legs (H)" as s3 {
            [*] --> s4
            state "back" as back3
            state "walk" as s4
            state "fall (failure)" as s5
            s5 --> [*]
        }
        state "arms" as s6 {
            [*] --> s8
            state "again (H#42;)" as s7
            state "aim" as s8
            state "fire" as s9
            s9 --> [*]
        }
    }
    state "stunned (uninterruptible)" as s10
    any1 --> s10 : on stun (push) (force)
    s4 --> s4 : after 1s #91;3#93;
    s4 --> back3 : after 1s #91;1#93;
    s8 --> s9 : every 1s #91;2#93;
    s10 --> pop1 : after 2s
    s10 --> s4 : on look
    s10 --> s7 : on look
    s7 --> s8 : at first
)mermaid");
    const std::string dot = formic("graph boss.yaml").out;
    EXPECT_THAT(dot, HasSubstr(R"(label="arms", labeljust=l, style=dashed)"));
    EXPECT_THAT(dot, HasSubstr(R"(s9 [label="fire", peripheries=2])"));
    if (shell("dot -V").status != 0) GTEST_SKIP() << "Graphviz is not installed";
    EXPECT_THAT(formic("graph boss.yaml | dot -Tsvg").err, ::testing::Not(HasSubstr("Warning")));
}

TEST_F(Graph, DrawsATreeInTheBoxOfItsState) {
    write("hunter.yaml", R"(
vars: {n: 0}
trees: {pause: {wait: 1s}}
states:
  hunt:
    tree:
      parallel:
        - timeout: {machine: stalk}
          after: 2s
        - do: [n = 1, log '"']
      needs: any
    on: {done: rest}
    states:
      stalk: {states: {creep: }}
  rest:
    tree: {subtree: pause}
)");
    EXPECT_EQ(formic("graph hunter.yaml --format mermaid").out, R"mermaid(stateDiagram-v2
    [*] --> s2
    state "hunt" as s2 {
        state "stalk" as s3 {
            [*] --> s4
            state "creep" as s4
        }
        state "parallel (needs 1)" as t3
        state "timeout (after 2s)" as t1
        state "machine stalk" as t0
        state "do n = 1#59; log '#34;'" as t2
        [*] --> t3
        t3 --> t1 : 1
        t3 --> t2 : 2
        t1 --> t0
        t0 --> s3
    }
    state "rest" as s5 {
        state "wait 1s" as t4
        [*] --> t4
    }
    s2 --> s5 : on done
)mermaid");
    const std::string dot = formic("graph hunter.yaml").out;
    EXPECT_THAT(dot, HasSubstr(R"(t2 [label="do n = 1; log '\"'")"));
    EXPECT_THAT(dot, HasSubstr("t0 -> s3 [lhead=cluster3]"));
    write("bare.yaml", "tree: {wait: 1s}");
    EXPECT_THAT(formic("graph bare.yaml").out, HasSubstr("s1 -> t0;"));
    if (shell("dot -V").status != 0) GTEST_SKIP() << "Graphviz is not installed";
    EXPECT_THAT(formic("graph hunter.yaml | dot -Tsvg").err, ::testing::Not(HasSubstr("Warning")));
}

TEST_F(Graph, ShowsTheSettingsOfNodesAndNoTransitionForAWaitFor) {
    write("smith.yaml", R"(
resources: {anvil: 1}
events: {order: {size: float}, bell: }
vars: {n: 0}
states:
  work:
    defer: [order, bell]
    tree:
      parallel:
        - claim: {sequence: [wait: 1s], memory: true}
          of: anvil
          priority: n
          patience: 2s
          finally: [n = 0, log n]
        - random: [{wait_for: order, when: event.size == 1, do: n += 1}]
          fall_through: true
      needs: first
)");
    EXPECT_EQ(formic("graph smith.yaml --format mermaid").out, R"mermaid(stateDiagram-v2
    [*] --> s2
    state "work (defer order bell)" as s2 {
        state "parallel (needs first)" as t5
        state "claim (of anvil, priority n, patience 2s, finally n = 0#59; log n)" as t2
        state "sequence (memory)" as t1
        state "wait 1s" as t0
        state "random (fall_through)" as t4
        state "wait_for order (when event.size == 1, do n += 1)" as t3
        [*] --> t5
        t5 --> t2 : 1
        t5 --> t4 : 2
        t2 --> t1
        t1 --> t0
        t4 --> t3
    }
)mermaid");
    EXPECT_THAT(formic("graph smith.yaml").out, HasSubstr("label=\"work (defer order bell)\""));
    write("root.yaml", "{events: {bell: }, defer: bell, states: {a: }}");
    EXPECT_THAT(formic("graph root.yaml --format mermaid").out, HasSubstr("root (defer bell)"));
}

/// The corners of the last line of a plot, as shares of its width and its height.
std::vector<std::pair<double, double>> corners_in(const std::string& svg) {
    const std::size_t start = svg.rfind(" d=\"") + 4;
    std::istringstream path(svg.substr(start, svg.find('"', start) - start));
    std::vector<std::pair<double, double>> corners;
    char command = 0;
    for (double x = 0, y = 0; path >> command >> x >> y;)
        corners.emplace_back((x - 64) / 330, (252 - y) / 200);
    return corners;
}

TEST_F(Graph, PlotsACurveAsAgentsWorkItOut) {
    // Each goes from 10 to 50, and with the axis from -1 to 3.
    for (const std::string curve :
         {"linear: [50, 10], output: [-1, 3]", "power: [10, 50], exponent: 3, output: [3, -1]",
          "logistic: [10, 50], midpoint: 20, output: [-1, 3]",
          "piecewise: [[10, 0], [23.33, 3], [31.01, -1], [50, 1]]"}) {
        SCOPED_TRACE(curve);
        const std::string yaml = "{vars: {x: 0, y: 0}, update: y = f(x), curves: {f: {" + curve + "}}}";
        write("urges.yaml", yaml);
        const auto corners = corners_in(formic("graph urges.yaml --curve f").out);
        ASSERT_GT(corners.size(), 300U);
        EXPECT_EQ(corners.front().first, 0);
        EXPECT_EQ(corners.back().first, 1);
        EXPECT_THAT(corners, ::testing::Contains(::testing::Pair(::testing::_, 1)));
        Solo solo(yaml);
        for (const auto& [across, up] : corners) {
            solo.set("x", 10 + 40 * across);
            solo.tick();
            EXPECT_NEAR(-1 + 4 * up, solo.get("y"), 1e-3) << across;
        }
    }
}

TEST_F(Graph, PlotsOneCurveOrAllWithThoseOfUsedFiles) {
    write("base.yaml", "curves: {饥饿: {linear: [0, 1]}}");
    write("user.yaml",
          "behavior: <b>&\nuse: base\ncurves: {fear: {logistic: [0, 1]}}\nfunctions: {one: {value: 1}}");
    const std::string all = formic("graph user.yaml --format svg").out;
    EXPECT_THAT(all, ::testing::AllOf(HasSubstr(">饥饿 (linear)<"), HasSubstr(">fear (logistic)<"),
                                      HasSubstr("<title>&lt;b&gt;&amp;</title>")));
    EXPECT_THAT(formic("graph user.yaml --curve 饥饿").out,
                ::testing::AllOf(HasSubstr("饥饿"), ::testing::Not(HasSubstr("fear"))));
    for (const auto& [arguments, message] :
         {std::pair{"user.yaml --curve one", "no curve 'one'; choose one with --curve: fear, 饥饿"},
          {"user.yaml --curve fear --format dot", "only as SVG"},
          {"user.yaml --curve fear --fuzzy pace", "excludes"},
          {"awkward.yaml --format svg", "has no fuzzy system or curve"}}) {
        const Outcome outcome = formic(std::string("graph ") + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST_F(Graph, LeavesOutWhatLuaMightAskFor) {
    const Outcome outcome = formic("graph examples/enemy/enemy.lua");
    EXPECT_THAT(outcome.out, HasSubstr("when dist > 3"));
    EXPECT_THAT(outcome.out, ::testing::Not(HasSubstr("request")));
}

TEST_F(Graph, RefusesAScenario) {
    const Outcome outcome = formic("graph examples/ant/colony.yaml");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("this is a scenario"));
}

}  // namespace
}  // namespace formic::testing
