#include <gmock/gmock.h>

#include <array>
#include <string>
#include <thread>
#include <vector>

#include <formic/load.hpp>
#include <formic/reflection.hpp>

#include "base/tree_kinds.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::string text_of(const SourcePlace& place) {
    return std::string(place.file) + ':' + std::to_string(place.line) + ':' + std::to_string(place.column);
}

template <class Item>
std::vector<std::string_view> names_of(const std::vector<Item>& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return names;
}

TEST(Reflection, DataHasTypesDefaultsAndRanges) {
    const Program guard = program(R"(behavior: guard
params: {sight: {default: 20, min: 1, max: 60, renamed_from: [range, view]}}
inputs: {home: {type: vec2, default: [1, 2]}}
vars: {mood: 'calm', boss: agent<guard>}
globals: {alarm: bool}
members: guard
update: if random() < 0.5 { mood = 'angry' }
)");
    const Reflection& about = guard.reflection();
    EXPECT_EQ(about.name, "guard");
    EXPECT_EQ(about.members, "guard");
    EXPECT_EQ(text_of(about.place), "test.yaml:1:11");
    ASSERT_THAT(names_of(about.variables), ElementsAre("sight", "home", "mood", "boss", "alarm"));

    using enum ReflectedVariable::Kind;
    const ReflectedVariable& sight = about.variables[0];
    EXPECT_EQ(sight.kind, Param);
    EXPECT_EQ(sight.type, (ReflectedType{"float", Type::Float}));
    EXPECT_EQ(sight.default_value, Value(20.0F));
    EXPECT_EQ(sight.min, 1);
    EXPECT_EQ(sight.max, 60);
    EXPECT_THAT(sight.renamed_from, ElementsAre("range", "view"));
    EXPECT_EQ(text_of(sight.place), "test.yaml:2:10");
    EXPECT_EQ(about.variables[1].kind, Input);
    EXPECT_EQ(about.variables[1].default_value, Value(Vec2{1, 2}));
    EXPECT_EQ(about.variables[1].min, std::nullopt);
    EXPECT_EQ(about.variables[2].kind, Var);
    EXPECT_EQ(about.variables[2].default_symbol, "calm");
    EXPECT_EQ(about.variables[3].type, (ReflectedType{"agent<guard>", Type::Agent, "guard"}));
    EXPECT_EQ(about.variables[4].kind, Global);
}

TEST(Reflection, EventsAndHostFunctionsKeepTheirWholeTypes) {
    const Program guard = program(R"(behavior: guard
events:
  hit: {by: agent<guard>, how: 'cut', damage: {default: 2, max: 9}}
  hurt:
host:
  ally: {query: [agent<guard>, float], returns: agent<guard>}
  shout: {action: []}
  walk: {task: [vec3]}
on: {hit: {do: [shout(), emit hurt]}}
)");
    const Reflection& about = guard.reflection();
    ASSERT_THAT(names_of(about.events), ElementsAre("hit", "hurt"));
    EXPECT_FALSE(about.events[0].emitted);
    EXPECT_TRUE(about.events[1].emitted);
    EXPECT_EQ(text_of(about.events[1].place), "test.yaml:4:3");
    const std::vector<ReflectedVariable>& fields = about.events[0].fields;
    ASSERT_THAT(names_of(fields), ElementsAre("by", "how", "damage"));
    EXPECT_EQ(fields[0].kind, ReflectedVariable::Kind::Field);
    EXPECT_EQ(fields[0].type.name, "agent<guard>");
    EXPECT_EQ(fields[1].default_symbol, "cut");
    EXPECT_EQ(fields[2].max, 9);
    EXPECT_EQ(text_of(fields[1].place), "test.yaml:3:27");

    const std::vector<ReflectedFunction>& host = about.host_functions;
    ASSERT_THAT(names_of(host), ElementsAre("ally", "shout", "walk"));
    EXPECT_EQ(host[0].kind, ReflectedFunction::Kind::Query);
    EXPECT_THAT(names_of(host[0].arguments), ElementsAre("agent<guard>", "float"));
    EXPECT_EQ(host[0].result->behavior, "guard");
    EXPECT_FALSE(host[0].called);
    EXPECT_EQ(host[1].kind, ReflectedFunction::Kind::Action);
    EXPECT_TRUE(host[1].called);
    EXPECT_FALSE(host[1].result);
    EXPECT_EQ(host[2].kind, ReflectedFunction::Kind::Task);
}

TEST(Reflection, StatesFormATreeFromTheRoot) {
    const Program guard = program(R"(behavior: guard
states:
  calm:
    history: deep
    renamed_from: quiet
    initial: patrol
    states: {idle: , patrol: {interruptible: false, transitions: [{after: 1s, to: idle}]}, was: {restores: shallow}}
  both: {parallel: true, states: {legs: , arms: }}
  dead: {final: failure}
)");
    const std::vector<ReflectedState>& states = guard.reflection().states;
    ASSERT_THAT(names_of(states),
                ElementsAre("", "calm", "idle", "patrol", "was", "both", "legs", "arms", "dead"));
    EXPECT_EQ(states[0].parent, std::nullopt);
    EXPECT_THAT(states[0].children, ElementsAre(1, 5, 8));
    EXPECT_EQ(states[1].parent, 0U);
    EXPECT_THAT(states[1].initial, ElementsAre(3));
    EXPECT_EQ(states[1].history, HistoryDepth::Deep);
    EXPECT_THAT(states[1].renamed_from, ElementsAre("quiet"));
    EXPECT_EQ(text_of(states[1].place), "test.yaml:3:3");
    EXPECT_FALSE(states[3].interruptible);
    EXPECT_EQ(states[4].restores, HistoryDepth::Shallow);
    EXPECT_TRUE(states[5].parallel);
    EXPECT_TRUE(states[8].final && states[8].failure);
    EXPECT_EQ(guard.state_path(3), "calm.patrol");
    for (const std::uint32_t pathless : {0U, 9U, 65537U, ~0U}) EXPECT_EQ(guard.state_path(pathless), "");
}

TEST(Reflection, TransitionsHaveTheRoutesThatAreWritten) {
    const Program guard = program(R"(behavior: guard
vars: {hp: 9}
events: {heal: , hit: }
states:
  a:
    transitions:
      - {on: hit, when: hp > 0, do: hp -= 1}
      - {every: 1s, best: {a: hp, b: 2}}
      - {when: hp < 1, push: b, force: true}
  b: {transitions: [{after: 2s, pop: true}]}
)");
    const Reflection& about = guard.reflection();
    EXPECT_THAT(about.states[1].transitions, ElementsAre(0, 1, 2));
    ASSERT_EQ(about.transitions.size(), 4U);
    const ReflectedTransition& hit = about.transitions[0];
    EXPECT_EQ(hit.source, 1U);
    EXPECT_EQ(hit.kind, ReflectedTransition::Kind::On);
    EXPECT_EQ(hit.cause, "on hit when hp > 0");
    EXPECT_THAT(hit.events, ElementsAre(1));
    EXPECT_THAT(hit.routes, IsEmpty());
    EXPECT_EQ(hit.place.line, 7U);
    const ReflectedTransition& best = about.transitions[1];
    EXPECT_EQ(best.kind, ReflectedTransition::Kind::Every);
    ASSERT_EQ(best.routes.size(), 2U);
    EXPECT_EQ(best.routes[0].weight, "hp");
    EXPECT_THAT(best.routes[1].targets, ElementsAre(2));
    EXPECT_TRUE(about.transitions[2].force);
    EXPECT_EQ(about.transitions[2].routes.at(0).kind, ReflectedRoute::Kind::Push);
    EXPECT_EQ(about.transitions[3].routes.at(0).kind, ReflectedRoute::Kind::Pop);
    EXPECT_EQ(about.transitions[3].routes.at(0).domain, 0U);
}

TEST(Reflection, TreesHaveTheirSubtreesInPlace) {
    const Program guard = program(R"(behavior: guard
trees: {rest: {repeat: {wait: 2s}, times: 3}}
tree: {parallel: [{subtree: rest}, {machine: fight}], needs: any}
states: {fight: {states: {swing: }}}
)");
    const Reflection& about = guard.reflection();
    EXPECT_FALSE(about.states[0].parallel);
    const ReflectedNode& top = about.nodes.at(about.states[0].tree.value());
    EXPECT_EQ(top.kind, info_of(TreeKind::Parallel).name);
    EXPECT_EQ(top.needs, 1U);
    ASSERT_EQ(top.children.size(), 2U);
    const ReflectedNode& repeat = about.nodes[top.children[0]];
    EXPECT_EQ(repeat.kind, "repeat");
    EXPECT_EQ(repeat.setting, "times");
    EXPECT_EQ(repeat.code, "3");
    EXPECT_EQ(repeat.place.line, 2U);
    EXPECT_EQ(about.nodes[repeat.children.at(0)].code, "2s");
    EXPECT_EQ(about.nodes[top.children[1]].machine, 1U);
}

TEST(Reflection, PlacesNameTheUsedFileAndCountCharacters) {
    const std::array<SourceText, 1> others{
        {{"base.yaml", "behavior: base\nstates: {巡逻: , 休息: , idle: }"}}};
    const Program guard = *load_text({"guard.yaml", "behavior: guard\nuse: base"}, others);
    const Reflection& about = guard.reflection();
    EXPECT_EQ(about.file, "guard.yaml");
    EXPECT_THAT(about.files, ::testing::UnorderedElementsAre("guard.yaml", "base.yaml"));
    EXPECT_EQ(text_of(about.states.at(2).place), "base.yaml:2:16");
    EXPECT_EQ(text_of(about.states.at(3).place), "base.yaml:2:22");
}

TEST(Reflection, ThreadsAndCopiesShareOne) {
    const Program first = program("behavior: guard\nstates: {a: , b: }");
    std::array<const Reflection*, 4> seen{};
    std::vector<std::thread> threads;
    threads.reserve(seen.size());
    for (const Reflection*& slot : seen) threads.emplace_back([first, &slot] { slot = &first.reflection(); });
    for (std::thread& thread : threads) thread.join();
    EXPECT_THAT(seen, ::testing::Each(&first.reflection()));
    EXPECT_TRUE(first == Program(first));
    EXPECT_FALSE(first == program("behavior: guard\nstates: {a: , b: }"));
}

}  // namespace
}  // namespace formic::testing
