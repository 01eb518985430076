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

TEST_F(Graph, RefusesAScenario) {
    const Outcome outcome = formic("graph examples/ant/colony.yaml");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("this is a scenario"));
}

}  // namespace
}  // namespace formic::testing
