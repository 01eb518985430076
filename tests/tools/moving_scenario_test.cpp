// Stand-ins that move agents, look past walls, and take the time of an animation.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view rover = R"(behavior: rover
params: {pace: 2}
enums: {clip: [wave, bow, nod]}
host:
  walk: {task: [vec2, float]}
  chase: {task: [agent]}
  play: {task: [clip, float]}
  sees: {query: [agent], returns: bool}
  clear: {query: [vec2, vec2], returns: bool}
inputs: {position: vec2, heading: vec2, goal: vec2, other: agent, show: clip}
vars: {seen: false, open: false}
events: {go: , hunt: , act: }
update: seen = sees(other); open = clear(position, goal)
on: {go: walking, hunt: hunting, act: acting}
states:
  idle:
  walking: {tree: {task: 'walk(goal, 8)'}, on: {done: there}}
  hunting: {tree: {task: chase(other)}, on: {done: there, failed: lost}}
  acting: {tree: {task: 'play(show, 0.75)'}, on: {done: there}}
  there:
  lost:
)";

class MovingScenario : public Sandbox {
protected:
    /// The steps start on line 12.
    Outcome run(const std::string& steps, const std::string& flags = "") {
        write("rover.yaml", rover);
        write("s.yaml", R"(dt: 1/4
host:
  walk: {speed: pace, facing: heading}
  chase: {speed: 4, reach: 1}
  play: {after: {wave: 500ms, bow: 1s}}
  sees: {walls: [[[5, -1], [5, 1]]]}
  clear: {walls: [[[5, -1], [5, 1]], [[0, 3], [0, 4]]]}
agents:
- {name: a, behavior: rover.yaml, set: {other: b, goal: [0, 3]}}
- {name: b, behavior: rover.yaml, set: {other: a, position: [10, 0]}}
steps:
)" + steps);
        return formic("run s.yaml " + flags);
    }

    void expect_pass(const std::string& steps, const std::string& flags = "") {
        const Outcome outcome = run(steps, flags);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(MovingScenario, AWalkMovesAtItsSpeedAndEndsOnTheSpot) {
    expect_pass(R"(
- send: {to: a, event: go}
- until: a.position.y > 0
- expect: {a: {position: [0, 0.5], heading: [0, 1]}}
- set: {a.pace: 4}
- tick: 2
- expect: {a: {position: [0, 2.5], in: walking}}
- tick: 1
- expect: {a: {position: [0, 3], in: there}}
)");
}

TEST_F(MovingScenario, TwoThatChaseEachOtherMoveAlikeWhoeverGoesFirst) {
    expect_pass(R"(
- always: a.position.x == 10 - b.position.x and in(a, there) == in(b, there)
- send: {to: [a, b], event: hunt}
- {until: 'in(a, there)', within: 2s}
- expect: {a.position: [5, 0]}
)");
}

TEST_F(MovingScenario, AChaseFailsOnceItsQuarryIsGone) {
    expect_pass(R"(
- send: {to: a, event: hunt}
- tick: 3
- despawn: b
- tick: 1
- expect: {a: {in: lost, seen: false}}
)");
}

TEST_F(MovingScenario, WallsBlockTheLinesThatTouchThem) {
    expect_pass(R"(
- tick: 1
- expect: {a: {seen: false, open: false}, b.seen: false}
- set: {b.position: [10, 2], a.goal: [0, 2.9]}
- tick: 1
- expect: {a: {seen: false, open: true}}
- set: {b.position: [10, 2.1]}
- tick: 1
- expect: {a.seen: true, b.seen: true}
- host: {sees: {walls: [[[1, -9], [1, 9]]]}, b.sees: true}
- tick: 1
- expect: {a.seen: false, b.seen: true}
)");
}

TEST_F(MovingScenario, AmongVec3PositionsWallsStandOnXAndZ) {
    write("bat.yaml", R"(behavior: bat
host: {fly: {task: [vec3]}, sees: {query: [vec3], returns: bool}}
vars: {position: vec3, seen: true}
update: seen = sees(vec3(0, 0, 9))
tree: {task: 'fly(vec3(0, 3, 4))'}
)");
    write("t.yaml", R"(host: {fly: {speed: 5}, sees: {walls: [[[-1, 2], [1, 2]]]}}
agents: {name: b, behavior: bat.yaml}
steps: [wait: 0.25s, expect: {b.seen: false}, wait: 1s, expect: {b: {position: [0, 3, 4], seen: true}}]
)");
    const Outcome outcome = formic("test t.yaml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(MovingScenario, AnAnimationTakesTheTimeOfItsClipOrOfAnArgument) {
    expect_pass(R"(
- set: {b.show: bow}
- send: {to: [a, b], event: act}
- until: in(a, there)
- tick: 1
- expect: {b.in: acting}
- tick: 1
- expect: {b.in: there}
- host: {play: {after: argument 2}}
- send: {to: a, event: act}
- tick: 3
- expect: {a.in: acting}
- {until: 'in(a, there)', within: 0.5s}
)");
    EXPECT_THAT(run("- set: {a.show: nod}\n- send: {to: a, event: act}\n- tick: 2\n").err,
                HasSubstr("the stand-in has no time for 'nod'"));
}

TEST_F(MovingScenario, ARunningTaskGoesByANewStandIn) {
    expect_pass(R"(
- host: {walk: running}
- send: {to: a, event: go}
- tick: 3
- expect: {a.position: [0, 0]}
- host: {walk: {speed: argument 2}}
- tick: 1
- expect: {a.position: [0, 2]}
)");
}

TEST_F(MovingScenario, AChaseGoesOnThroughASaveAReloadAndALoadAndIsReplayed) {
    expect_pass(R"(
- send: {to: a, event: hunt}
- until: a.position.x == 3
- save: a.snap
- reload: rover.yaml
- tick: 2
- expect: {a.position: [5, 0]}
- load: a.snap
- tick: 1
- expect: {a: {position: [4, 0], called: {chase: 1}}}
- until: in(a, there)
- expect: {a.position: [9, 0]}
)",
                "--record a.rec");
    const Outcome replayed = formic("replay a.rec");
    EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
    EXPECT_THAT(replayed.out, HasSubstr("ticks matched"));
}

TEST_F(MovingScenario, ATaskReturnsItsStandInsValueAlsoAfterAReloadChangesItsType) {
    const std::string rest = "vars: {found: float}\ntree: {repeat: {task: found = search()}}\n";
    write("v1.yaml", "behavior: seeker\nhost: {search: {task: [], returns: int}}\n" + rest);
    write("v2.yaml", "behavior: seeker\nhost: {search: {task: [], returns: float}}\n" + rest);
    write("t.yaml", R"(host: {search: {value: 3, after: 1s}}
agents: {name: s, behavior: v1.yaml}
steps:
- wait: 0.9s
- expect: {s.found: 0}
- {until: s.found == 3, within: 0.2s}
- host: {search: failure}
- tick: 2
- host: {search: {value: 4}}
- {until: s.found == 4, within: 0.2s}
- reload: v2.yaml
- host: {search: {value: 4.5}}
- {until: s.found == 4.5, within: 0.2s}
)");
    const Outcome outcome = formic("test t.yaml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    write("t.yaml",
          "host: {search: {value: 1, result: failure}, s.search: 1}\nagents: {name: s, behavior: v1.yaml}\n");
    EXPECT_THAT(errors(formic("test t.yaml")),
                ElementsAre(HasSubstr("only a task that succeeds"), HasSubstr("only the result of a query")));
}

TEST_F(MovingScenario, MistakesAreLocated) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"- host: {walk: {speed: -1}}", "a number of 0 or more"},
        {"- host: {walk: {speed: pase}}", "did you mean 'pace'?"},
        {"- host: {walk: {speed: goal}}", "'goal' is no number"},
        {"- host: {walk: {speed: argument 1}}", "has no argument 1 that is a number"},
        {"- host: {walk: {speed: argument 3}}", "has no argument 3"},
        {"- host: {walk: {speed: 1, after: 1s}}", "takes no 'after'"},
        {"- host: {walk: {speed: 1, facing: seen}}", "that is a vec2"},
        {"- host: {walk: {value: 1}}", "'walk' has no 'returns'"},
        {"- host: {walk: {reach: 1}}", "'reach' needs 'speed'"},
        {"- host: {walk: {after: {wave: 1s}}}", "must take a symbol first"},
        {"- host: {play: {speed: 1}}", "must take a point or an agent first"},
        {"- host: {play: {after: {wav: 1s}}}", "did you mean 'wave'?"},
        {"- host: {play: {after: {}}}", "times, such as"},
        {"- host: {sees: {walls: [[0, 0], [1, 1]]}}", "a wall with its two ends"},
        {"- host: {sees: {walls: [[[0, .inf], [1, 1]]]}}", "finite"},
        {"- host: {sees: {walls: [], range: 3}}", "unknown key 'range'"},
    };
    std::string steps;
    for (const auto& entry : cases) steps += entry.first + '\n';
    expect_refusals(run(steps), 12, cases);
}

TEST_F(MovingScenario, OnlyABehaviourThatCallsTheTaskNeedsAPosition) {
    write("rock.yaml", "behavior: rock\nhost: {roll: {task: [vec2]}}\n");
    write("t.yaml", "host: {roll: {speed: 1}}\nagents: {behavior: rock.yaml}\n");
    EXPECT_EQ(formic("test t.yaml").status, 0);
    write("rock.yaml", "behavior: rock\nhost: {roll: {task: [vec2]}}\ntree: {task: 'roll(vec2(1, 1))'}\n");
    EXPECT_THAT(errors(formic("test t.yaml")),
                ElementsAre(HasSubstr("t.yaml:1:22: error: 'rock' has no position")));
}

}  // namespace
}  // namespace formic::testing
