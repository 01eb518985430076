#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

using Flatten = Workshop;

std::vector<std::string> outputs_for(const automata::Automaton& machine, const automata::Word& word) {
    std::vector<std::string> outputs;
    for (const automata::Step& step : *automata::run(machine, word)) outputs.push_back(step.output);
    outputs.erase(outputs.begin());
    return outputs;
}

TEST_F(Flatten, LettersAreEventsAndTheCombinationsThatCanHappen) {
    const automata::Automaton machine = flatten(R"(
inputs: {x: 0}
events: {a: }
states:
  far: {transitions: [{when: x < 9, to: near}]}
  near: {enter: log 1, update: log 2, on: {a: {when: x < 3, to: far}}}
)")
                                            ->front();
    EXPECT_THAT(machine.inputs, ::testing::UnorderedElementsAre("a", "a [x < 9]", "a [x < 9, x < 3]", "tick",
                                                                "tick [x < 9]", "tick [x < 9, x < 3]"));
    EXPECT_EQ(machine.states.size(), 2U);
    EXPECT_THAT(outputs_for(machine, {"tick", "tick [x < 9]", "tick", "a [x < 9, x < 3]", "tick"}),
                ElementsAre("(nothing)", "log 1; log 2", "log 2", "(nothing)", "(nothing)"));
}

TEST_F(Flatten, ATableHasOnlyItsEventsForLetters) {
    const std::string path = folder / "door.csv";
    overwrite(path, "state,event,next\r\nshut,push,open\r\nopen,pull,shut\r\n");
    const automata::Automaton machine = equivalence::flatten({&path, 1})->front();
    EXPECT_THAT(machine.inputs, ElementsAre("push", "pull"));
    EXPECT_EQ(machine.states.size(), 2U);
}

TEST_F(Flatten, TwoShareTheirLettersAndOutputs) {
    overwrite(old_path, declarations + "states: {p: {transitions: [{when: x < 5, do: n += 1, to: q}]}, q: }");
    overwrite(new_path,
              declarations + "states: {s: {transitions: [{when: 5 > x, to: t}]}, t: {enter: n = 1 + n}}");
    const auto machines = *equivalence::flatten(std::array{old_path, new_path});
    EXPECT_EQ(machines[0].inputs, machines[1].inputs);
    EXPECT_TRUE(automata::isomorphism(machines[0], machines[1])->has_value());
}

TEST_F(Flatten, AStackHasAStateForEachDepthUpToItsLimit) {
    const automata::Automaton machine = flatten(R"(
events: {a: , b: }
stack_limit: 3
states:
  nest: {recursive: true, on: {a: {push: nest}, b: {pop: true}}}
)")
                                            ->front();
    EXPECT_EQ(machine.states.size(), 5U);
    EXPECT_THAT(outputs_for(machine, {"a", "a", "b", "a", "a", "a"}),
                ElementsAre("(nothing)", "(nothing)", "(nothing)", "(nothing)", "(nothing)", "(faults)"));
}

TEST_F(Flatten, KeptEventsArePartOfAState) {
    const automata::Automaton machine = flatten(R"(
events: {a: , b: }
on: {a: {do: log 1, to: rest}}
states:
  bite: {interruptible: false, on: {b: rest}}
  rest:
)")
                                            ->front();
    EXPECT_THAT(outputs_for(machine, {"a", "a", "b"}), ElementsAre("(nothing)", "(nothing)", "log 1; log 1"));
    EXPECT_EQ(machine.states.size(), 257U + 1U);
}

TEST_F(Flatten, RaisedEventsAndEndingsAreFollowed) {
    const automata::Automaton machine = flatten(declarations + R"(
states:
  job:
    on: {done: {do: log event.name, to: over}}
    states:
      begun: {on: {a: {do: [let k = 2, raise b, n = k]}, b: ended}}
      ended: {final: true}
  over: {final: true}
)")
                                            ->front();
    EXPECT_THAT(outputs_for(machine, {"a", "a"}),
                ElementsAre("let k = 2; n = k; log event.name; (finishes)", "(nothing)"));
}

TEST_F(Flatten, AnEndlessLoopIsAFault) {
    const automata::Automaton machine = flatten("events: {a: }\non: {a: {do: raise a}}")->front();
    EXPECT_THAT(outputs_for(machine, {"a"}), ElementsAre("(faults)"));
}

TEST_F(Flatten, EachBudgetStopsItAndIsNamed) {
    const std::string counter =
        "events: {a: }\nstack_limit: 50\nstates: {s: {recursive: true, on: {a: {push: s}}}}";
    EXPECT_TRUE(flatten(counter, {.search = {.states = 52}}));
    EXPECT_THAT(flatten(counter, {.search = {.states = 51}}).error().message(),
                HasSubstr("budget of 51 states"));
    EXPECT_THAT(flatten(counter, {.search = {.steps = 900}}).error().message(),
                HasSubstr("budget of 900 steps"));

    const std::string three =
        declarations + "on: {a: [{when: x > 1, do: log 1}, {when: y > 1, do: log 2}, {when: armed}]}";
    EXPECT_TRUE(flatten(three, {.combinations = 8}));
    EXPECT_THAT(flatten(three, {.combinations = 7}).error().message(), HasSubstr("budget of 7 combinations"));
}

}  // namespace
}  // namespace formic::testing
