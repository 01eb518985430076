// Mistakes in trees, tasks, machines, squads and sensing.
#include "language/marked_errors.hpp"

namespace formic::testing {
namespace {

// Each text is the body of a state.
void expect_in_state(const std::vector<Case>& cases) {
    for (const auto& [text, message] : cases) {
        expect_errors(
            "behavior: test\nvars: {x: 0, goal: vec2}\n"
            "host: {walk_to: {task: [vec2]}, wave: {action: []}}\n"
            "states:\n  other:\n  busy: {" +
                text + "}\n",
            message);
    }
}

// Each text is a statement of a behaviour that leads wolves.
void expect_in_leader(const std::vector<Case>& cases) {
    for (const auto& [text, message] : cases) {
        expect_errors(
            "behavior: test\nmembers: wolf\nevents: {sit: }\n"
            "vars: {x: 0, position: vec2, pet: agent<wolf>, peer: agent<test>}\n"
            "update: |\n  " +
                text + "\n",
            message);
    }
}

TEST(TreeErrors, EachSettingNeedsItsType) {
    expect_in_state({
        {"tree: {check: @x}", "'check' needs a bool"},
        {"tree: {wait: @goal}", "'wait' needs a float"},
        {"tree: {timeout: fail, after: @true}", "'after' needs a float"},
        {"tree: {cooldown: fail, for: @goal}", "'for' needs a float"},
        {"tree: {repeat: fail, times: @x}", "'times' needs an int"},
        {"tree: {random: [{wait: 1s, weight: @goal}]}", "needs a float"},
        {"tree: {best: [{wait: 1s, score: @true}], inertia: @goal}", "needs a float"},
        {"tree: {sequence: [do: @y = 1, invert: {check: @z}]}", "'z'"},
        {"tree: {do: @reset(x)}", "without brackets"},
        {"tree: {check: @event.sender == self}", "there is no event here"},
    });
}

TEST(TreeErrors, ChildrenThatRunTogetherAreLimited) {
    std::string children = "fail";
    for (int i = 1; i < 32; ++i) children += ", fail";
    expect_in_state({
        {"tree: {parallel: [" + children + "]}", ""},
        {"tree: {@parallel: [fail, " + children + "]}", "at most 32 children"},
        {"tree: {@round_robin: [fail, " + children + "]}", "at most 32 children"},
    });
}

TEST(TreeErrors, OnlyATreeStartsATaskAndOnlyATask) {
    expect_in_state({
        {"tree: {task: @walk_too(goal)}", "did you mean 'walk_to'?"},
        {"tree: {task: @wave()}", "'wave' is not a task; declare it under 'host'"},
        {"tree: {task: @x + 1}", "'task' takes a call of a host task"},
        {"tree: {task: walk_to(@x)}", "needs a vec2"},
        {"tree: {task: @walk_to()}", "walk_to"},
        {"tree: {do: @walk_to(goal)}", "only a tree can start"},
        {"tree: {check: @walk_to(goal)}", "only a tree can start"},
        {"enter: @walk_to(goal)", "only a tree can start"},
    });
}

TEST(TreeErrors, ASubtreeCannotContainItselfAndItsArgumentsAreChecked) {
    const std::string nap = "trees: {nap: {params: {length: 1}, tree: {wait: length}}}\n";
    expect_in_file({
        {"trees: {a: {invert: {subtree: @a}}}\nstates: {s: {tree: {subtree: a}}}", "cannot contain itself"},
        {nap + "states: {s: {tree: {subtree: @nab}}}", "did you mean 'nap'?"},
        {nap + "states: {s: {tree: {subtree: nap, with: {@lenght: 2}}}}", "did you mean 'length'?"},
        {nap + "states: {s: {tree: {subtree: nap, with: {length: @true}}}}", "needs a float"},
        {nap + "states: {s: {tree: {sequence: [subtree: nap, wait: @length]}}}", "'length'"},
    });
}

TEST(TreeErrors, EachChildOfAStateWithATreeIsTheMachineOfOneNode) {
    expect_in_state({
        {"tree: {machine: @door}", "'door'"},
        {"tree: {machine: @other}", "'other'"},
        {"tree: succeed, states: {@door: }", "no node says 'machine: door'"},
        {"tree: {sequence: [machine: door, machine: @door]}, states: {door: }", "another node runs 'door'"},
        {"tree: {sequence: [machine: door, machine: @shut]}, states: {door: {states: {shut: }}}",
         "a machine must be a child of the state that has the tree"},
    });
}

TEST(TreeErrors, NothingButItsTreeEntersAMachine) {
    const std::string busy =
        "busy: {tree: {parallel: [machine: a, machine: b]}, states: {a: {states: {inner: }}, ";
    const std::string only_its_tree = "only its tree can enter the machine 'busy.a'";
    expect_in_file({
        {"states: {idle: {on: {done: @a}}, " + busy + "b: }}}", only_its_tree},
        {"states: {idle: {transitions: [{after: 1s, to: @inner}]}, " + busy + "b: }}}", only_its_tree},
        {"states: {" + busy + "b: {transitions: [{after: 1s, to: @a}]}}}}", only_its_tree},
        {"initial: @inner\nstates: {" + busy + "b: }}}", only_its_tree},
        {"states: {@s: {parallel: true, tree: {machine: a}, states: {a: }}}", "cannot have 'parallel'"},
        {"states: {@s: {history: deep, tree: {machine: a}, states: {a: }}}", "'initial' or 'history'"},
    });
}

TEST(SquadErrors, TheKeysNameWhatExists) {
    expect_in_file({
        {"members: @sheep", "the behaviour 'sheep' was not found"},
        {"leader: @sheep", "the behaviour 'sheep' was not found"},
        {"leader: @wolf", "'wolf' does not have 'members: test'"},
        {"position: @place", "no input or var 'place' that is a vec2 or a vec3"},
        {"vars: {place: 0}\nposition: @place", "no input or var 'place' that is a vec2 or a vec3"},
        {"update: log count(@members)", "this behaviour has no members"},
        {"events: {sit: }\nupdate: send sit to @members", "this behaviour has no members"},
    });
}

TEST(SquadErrors, AMemberMustBeOfTheRightBehaviour) {
    expect_in_leader({
        {"join pet to self", ""},
        {"join peer to @self", "the members of 'test' are of the kind 'wolf', not 'test'"},
        {"join @pet", "'wolf' has no 'members'"},
        {"join @x", "'join' needs an agent"},
        {"leave @x", "'leave' needs an agent"},
        {"send @sit to members", "'wolf' has no event 'sit'"},
    });
    expect_in_file({{"members: test\nenter: join @self", "cannot join its own squad"}});
}

TEST(SquadErrors, QuestionsToTheMembersAreChecked) {
    expect_in_leader({
        {"x = @sum(members)", "'sum' takes the members and a value"},
        {"log @any(members, true, true)", "'any' takes the members and a condition"},
        {"x = count(members, @hunger)", "'count' needs a bool"},
        {"x = sum(members, @hunger > 1)", "needs a number or a vector"},
        {"x = max(members, @position)", "'max' needs a number"},
        {"x = avg(members, @hungr)", "did you mean 'hunger'?"},
        {"x = sum(members, @count(members))", "cannot be asked while they are being asked"},
        {"x = @avg(x, 1)", "'avg' takes a set with a name for its element"},
        {"log @member", "'member'"},
    });
}

TEST(SensingErrors, BothSidesNeedPositionsOfOneType) {
    expect_in_leader({
        {"log @nearest(test)", "takes a behaviour and a radius"},
        {"log @count_near(1, 2)", "takes a behaviour and a radius"},
        {"log nearest(@sheep, 5)", "the behaviour 'sheep' was not found"},
        {"log nearest(test, @position)", "the radius needs a float"},
        {"log @nearest(wolf, 5)", "'wolf' has no position"},
    });
    expect_in_file({{"update: log @count_near(wolf, 5)", "'test' has no position"}});

    const SourceText bird{"bird.yaml", "behavior: bird\nvars: {position: vec3}\n"};
    const auto cat = load_text(
        {"cat.yaml", "behavior: cat\nvars: {position: vec2}\nupdate: log nearest(bird, 5)\n"}, {&bird, 1});
    ASSERT_FALSE(cat);
    EXPECT_THAT(cat.error().message(),
                ::testing::HasSubstr(
                    "cat.yaml:3:13: error: the position of 'bird' is a vec3, but this one's is a vec2"));
}

}  // namespace
}  // namespace formic::testing
