// Kinds, enums, lists, maps, moments, `initial` and `continue`.
#include <gmock/gmock.h>

#include <formic/load.hpp>
#include <formic/reflection.hpp>

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class ReflectedArcher : public ::testing::Test {
protected:
    [[nodiscard]] const ReflectedVariable& variable(std::string_view name) const {
        const auto found = std::ranges::find(about.variables, name, &ReflectedVariable::name);
        return about.variables.at(static_cast<std::size_t>(found - about.variables.begin()));
    }

    const Program archer =
        *load_text({"archer.yaml", R"(behavior: archer
use: enemy
params:
  route: {type: "list<vec2, 16>", default: [[0, 0], [8, 1]]}
  answers: {type: "map<symbol, mood, 2>", default: {hit: angry}}
vars:
  hp: {type: float, initial: max_hp * 2}
  temper: mood
  threat: {type: "map<agent<unit>, float, 8>", when_full: drop_least}
  seen_at: moment
events: {hit: {how: mood}}
host:
  allies: {query: [mood], returns: "list<agent<unit>, 4>"}
transitions:
  - {on: hit, do: hp -= 1, continue: true}
  - {on: hit, do: hp -= 2}
)"},
                   {{"enemy.yaml", "behavior: enemy\nuse: unit\nenums: {mood: [calm, angry]}"},
                    {"unit.yaml", "behavior: unit\nparams: {max_hp: 100}"}});
    const Reflection& about = archer.reflection();
    const ReflectedType mood{"mood", Type::Symbol, {}, "mood"};
    const ReflectedType unit{"agent<unit>", Type::Agent, "unit"};
};

TEST_F(ReflectedArcher, HasItsKindsAndTheEnumsOfItsBases) {
    EXPECT_THAT(about.kinds, ::testing::UnorderedElementsAre("enemy", "unit"));
    ASSERT_EQ(about.enums.size(), 1U);
    EXPECT_EQ(about.enums[0].name, "mood");
    EXPECT_THAT(about.enums[0].values, ElementsAre("calm", "angry"));
    EXPECT_EQ(variable("temper").type, mood);
    EXPECT_EQ(variable("temper").default_symbol, "calm");
    EXPECT_EQ(about.events[0].fields[0].type, mood);
}

TEST_F(ReflectedArcher, ListsAndMapsHaveTheirPartsAndDefaults) {
    const ReflectedVariable& route = variable("route");
    EXPECT_EQ(route.type, (ReflectedType{"list<vec2, 16>", Type::List, {}, {}, {{"vec2", Type::Vec2}}, 16}));
    EXPECT_EQ(route.default_value.type(), Type::List);
    EXPECT_THAT(route.default_keys, IsEmpty());
    EXPECT_EQ(route.default_items.at(1).value, Value(Vec2{8, 1}));
    EXPECT_EQ(route.when_full, WhenFull::Fault);

    const ReflectedVariable& answers = variable("answers");
    EXPECT_EQ(answers.type.name, "map<symbol, mood, 2>");
    EXPECT_EQ(answers.default_keys.at(0).symbol, "hit");
    EXPECT_EQ(answers.default_items.at(0).symbol, "angry");

    EXPECT_EQ(variable("threat").type.name, "map<agent<unit>, float, 8>");
    EXPECT_EQ(variable("threat").type.parts.at(0), unit);
    EXPECT_EQ(variable("threat").when_full, WhenFull::DropLeast);

    EXPECT_THAT(about.host_functions.at(0).arguments, ElementsAre(mood));
    EXPECT_EQ(about.host_functions[0].result,
              (ReflectedType{"list<agent<unit>, 4>", Type::List, {}, {}, {unit}, 4}));
}

TEST_F(ReflectedArcher, ShowsMomentsInitialAndContinue) {
    EXPECT_EQ(about.variables.size(), 7U);
    EXPECT_EQ(variable("seen_at").type.name, "moment");
    EXPECT_EQ(variable("seen_at").default_value, Value(Moment{}));
    EXPECT_EQ(variable("seen_at").initial, "");
    EXPECT_EQ(variable("hp").initial, "max_hp * 2");
    EXPECT_TRUE(about.transitions.at(0).continues);
    EXPECT_FALSE(about.transitions.at(1).continues);
}

TEST(ReflectedWorker, ShowsResourcesDeferAndTheSettingsOfNodes) {
    const Program worker = *load_text({"worker.yaml", R"(
behavior: worker
resources: {seats: 2}
params: {rank: 1}
vars: {paid: 0}
events: {wage: {sum: float}, order.go: }
defer: [order.*, wage]
trees:
  rest: {vars: {naps: 0}, tree: {do: naps += 1, finally: paid = 1}}
tree:
  parallel:
    - {claim: succeed, of: seats, priority: rank, patience: 2s}
    - {wait_for: wage, when: event.sum > 0, do: paid = event.sum}
    - {random: [succeed], fall_through: true}
    - {sequence: [{subtree: rest, id: nap, finally: paid = 2}], memory: true}
  needs: first
on: {wage: {do: log 1}}
)"});
    const Reflection& about = worker.reflection();
    const auto node = [&](std::string_view kind) {
        return about.nodes.at(static_cast<std::size_t>(
            std::ranges::find(about.nodes, kind, &ReflectedNode::kind) - about.nodes.begin()));
    };
    std::vector<std::string> variables;
    for (const ReflectedVariable& variable : about.variables)
        variables.push_back(std::string(variable.name) + (variable.resource ? "!" : ""));
    EXPECT_THAT(variables, ::testing::UnorderedElementsAre("seats!", "rank", "paid", "nap.naps"));
    EXPECT_THAT(about.states[0].defer, ElementsAre("order.*", "wage"));
    ASSERT_EQ(about.transitions.size(), 1U);
    EXPECT_EQ(about.transitions[0].cause, "on wage");
    EXPECT_THAT(about.states[0].transitions, ElementsAre(0));

    const ReflectedNode claim = node("claim");
    EXPECT_THAT((std::array{claim.setting, claim.code, claim.priority, claim.patience}),
                ElementsAre("of", "seats", "rank", "2s"));
    const ReflectedNode wait = node("wait_for");
    EXPECT_THAT((std::array{wait.code, wait.when, wait.actions}),
                ElementsAre("wage", "event.sum > 0", "paid = event.sum"));
    EXPECT_EQ(node("do").id, "nap");
    EXPECT_EQ(node("do").finally, "paid = 1\npaid = 2");
    EXPECT_TRUE(node("random").fall_through && node("sequence").memory && node("parallel").first_decides);
    EXPECT_FALSE(claim.fall_through || claim.memory || claim.first_decides || node("parallel").needs);
}

}  // namespace
}  // namespace formic::testing
