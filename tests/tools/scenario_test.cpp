#include <array>

#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view probe = R"(
behavior: probe
params: {gain: {default: 1, min: 0, max: 10}}
globals: {alarm: 0}
inputs: {x: 0, friend: agent<probe>}
vars:
  y: 0
  count: {type: int}
  seen: 0
  at: vec2
  mood: symbol
  lit: false
  pal: agent
enter: seen = friend.x + alarm
update:
  - y = x * gain + alarm
  - count += 1
states:
  low:
    transitions: [{when: x > 5, to: high}]
  high:
    states: {inner: }
)";

class Scenario : public Sandbox {
protected:
    Outcome run(const std::string& text, const std::string& flags = "") {
        write("probe.yaml", probe);
        write("s.yaml", text);
        return formic("run s.yaml " + flags);
    }

    /// The steps start on line 6.
    Outcome run_steps(const std::string& steps, const std::string& flags = "") {
        return run(
            "scenario: s\nagents:\n- {name: a, behavior: probe.yaml}\n"
            "- {name: many, behavior: probe.yaml, count: 4}\nsteps:\n" +
                steps,
            flags);
    }

    static void expect_pass(const Outcome& outcome) { EXPECT_EQ(outcome.status, 0) << outcome.err; }
};

TEST_F(Scenario, GivesHandlesThenValuesThenEnters) {
    expect_pass(run(R"(
format: 1
globals: {alarm: 100}
agents:
  - {name: a, behavior: probe.yaml, set: {friend: others.1, x: 1}}
  - {name: others, behavior: probe.yaml, count: 2, set: {friend: a, x: 2}}
steps:
  - expect: {a: {seen: 102, friend: others.1}, others.seen: 101, alarm: 100}
)"));
}

TEST_F(Scenario, SetsGroupsMembersParamsAndGlobals) {
    expect_pass(run_steps(R"(
- set: {many.x: 2, many.3.x: 6, many.1: {gain: 3}, alarm: 10}
- tick: 1
- expect:
    a.y: 10
    many.1.y: 16
    many.3: {in: [high, inner, high.inner]}
    many: {count_in: {low: 3, high: {min: 1}}, sum_of: {y: 56, lit: 0}, count: 1}
- despawn: [a, many.0]
- expect: {a.alive: false, many: {alive: 3, sum_of: {count: 3}}, many.1.alive: true}
)"));
}

TEST_F(Scenario, WaitsAnExactNumberOfTicks) {
    const std::vector<std::array<std::string, 3>> cases{{"1/60", "0.1s", "6"}, {"1 / 64", "2s", "128"},
                                                        {"1/11", "3", "33"},   {"10ms", "70ms", "7"},
                                                        {"0.1", "0.31s", "4"}, {"1/30", "0s", "0"}};
    for (const auto& [dt, time, ticks] : cases) {
        std::string text = "- wait: ";
        expect_pass(
            run_steps(text.append(time).append("\n- expect: {a.count: " + ticks + "}\ndt: ").append(dt)));
    }
}

TEST_F(Scenario, ToleratesRoundingAndNothingMore) {
    const auto status = [&](const std::string& value, const std::string& wanted) {
        return run_steps("- set: {a.x: " + value + "}\n- expect: {a.x: " + wanted + "}").status;
    };
    EXPECT_EQ(status("0.1000005", "0.1"), 0);
    EXPECT_EQ(status("0.1000005", "{max: 0.1}"), 0);
    EXPECT_EQ(status(".nan", ".nan"), 0);
    EXPECT_EQ(status("0.1001", "0.1"), 1);
    EXPECT_EQ(status("1000001", "1000000"), 1);
    EXPECT_EQ(status(".nan", "{min: 0}"), 1);
    EXPECT_EQ(status("1.5", ".inf"), 1);
}

TEST_F(Scenario, ScattersEvenlyAndIndependently) {
    expect_pass(run(R"(
agents:
  - name: all
    behavior: probe.yaml
    count: 4000
    set: {x: {random: [0, 10]}, count: {random: [-1, 0]}, at: {random: [[0, 5], [1, 6]]}}
steps:
  - expect: {all: {at: {min: [0, 5], max: [1, 6]}, sum_of: {count: {min: -2150, max: -1850}}}}
  - tick: 1
  - expect: {all: {count_in: {high: {min: 1850, max: 2150}}}}
  - set: {all.x: {random: [0, 10]}}
  - tick: 1
  - expect: {all: {count_in: {high: {min: 2850, max: 3150}}}}
)"));
}

TEST_F(Scenario, ExplainsFailuresAndGoesOn) {
    const Outcome outcome = run_steps(R"(- set: {many.2.x: 9, many.3.x: 9}
- tick: 1
- expect: {a: {in: high, y: 0.5, mood: calm, at: {min: [1, 0]}}}
- expect: {many: {in: low, count_in: {low: 4}, sum_of: {y: {min: 1, max: 2}}}}
- despawn: a
- expect: {a.y: 0}
- set: {a.x: 1}
)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        errors(outcome),
        ElementsAre("s.yaml:8:20: error: at tick 1, expected a to be in high, but it is in low",
                    "s.yaml:8:26: error: at tick 1, expected a.y to be 0.5, but it is 0",
                    HasSubstr("expected a.mood to be calm, but it is ''"),
                    HasSubstr("expected a.at to be at least [1, 0], but it is [0, 0]"),
                    HasSubstr("expected many.2 to be in low, but it is in high.inner (failed for 2 of 4)"),
                    HasSubstr("expected the number of many in low to be 4, but it is 2"),
                    HasSubstr("expected the sum of many.y to be from 1 to 2, but it is 18"),
                    HasSubstr("a has been despawned"), "s.yaml:12:9: error: a has been despawned"));
}

TEST_F(Scenario, PrintsJson) {
    const Outcome outcome = run_steps(R"(
- set: {a: {x: 0.1, seen: .nan, at: [4, -1e20], mood: 'злой "\', pal: many.2}, many.x: 6, many.0.lit: true}
- tick: 3
- print: [a, many]
- despawn: a
- print: a
)",
                                      "--json");
    EXPECT_THAT(
        lines_of(outcome.out),
        ElementsAre(
            R"({"agent": "a", "tick": 3, "states": ["low"], "vars": {"y": 0.1, "count": 3, "seen": null, )"
            R"("at": [4, -1e+20], "mood": "злой \"\\", "lit": false, "pal": "many.2"}})",
            R"({"group": "many", "tick": 3, "agents": 4, "states": {"high.inner": 4}, )"
            R"("totals": {"y": 24, "count": 12, "seen": 0, "lit": 1}})",
            R"({"agent": "a", "tick": 3, "states": [], "vars": {}, "alive": false})",
            HasSubstr(R"("hash": ")")));
}

TEST_F(Scenario, ReportsAllErrorsBeforeRunning) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"tik: 1", "did you mean 'tick'?"},
        {"tick: -1", "a whole number from 0"},
        {"wait: -1s", "a time of 0 to"},
        {"wait: 1e30", "a time of 0 to"},
        {"{tick: 1, print: a}", "a step has one key"},
        {"print", "a step such as"},
        {"print: mani", "did you mean 'many'?"},
        {"print: many.4", "no member '4'"},
        {"print: a.0", "is one agent"},
        {"set: {a.gian: 1}", "did you mean 'gain'?"},
        {"set: {a.count: 1.5}", "a whole number"},
        {"set: {a.pal: many}", "name one member"},
        {"set: {a.x: {random: [2, 1]}}", "the lower one first"},
        {"set: {a.alarm: 1}", "that is a global"},
        {"set: {alarn: 1}", "did you mean 'alarm'?"},
        {"set: {a: 1}", "names and values"},
        {"expect:", "names and values"},
        {"expect: {a: {in: hihg}}", "did you mean 'high'?"},
        {"expect: {a: {in: []}}", "expected a state"},
        {"expect: {a: {alvie: true}}", "did you mean 'alive'?"},
        {"expect: {a.x: {mim: 1}}", "did you mean 'min'?"},
        {"expect: {a.x: {}}", "expected a number"},
        {"expect: {a.x: {min: 2, max: 1}}", "'min' is above 'max'"},
        {"expect: {many.sum_of: {at: 1}}", "only floats, ints and bools"},
    };
    std::string steps = "- print: a\n";
    for (const auto& step : cases) steps += "- " + step.first + "\n";
    expect_refusals(run_steps(steps), 7, cases);
}

TEST_F(Scenario, ReportsErrorsInTheSetUpWithoutFollowOnErrors) {
    const Outcome outcome = run(R"(format: 2
dt: 1/0
host: {can_see_player: 3, play_sound: true}
agents:
  - {name: a, behavior: prob.yaml, set: {x: 1}}
  - {name: a, behavior: examples/host/lookout.yaml}
  - {behavior: probe.yaml, set: {friend: b}}
  - {name: b, behavior: examples/guard/guard.yaml, count: 20000000}
steps: [expect: {a.x: 1}]
)");
    EXPECT_THAT(errors(outcome),
                ElementsAre(HasSubstr("the only format"), HasSubstr("a time above 0"),
                            HasSubstr("true or false"), HasSubstr("an action has no result"),
                            HasSubstr("did you mean 'probe.yaml'?"), HasSubstr("an earlier entry"),
                            HasSubstr("'b' is a group"), HasSubstr("at most 20000000 agents")));
}

TEST_F(Scenario, ReadsFilesAsPeopleSaveThem) {
    expect_pass(
        run("\xEF\xBB\xBFscenario: дозор\r\n\r\nagents:\r\n- {name: 守卫, behavior: probe.yaml}\r\n"
            "steps:\r\n- set: {守卫.x: 6}\r\n- tick: 1\r\n- expect: {守卫: {in: high}}"));
    write("s.json", R"({"steps": [{"expect": {"a": {"x": 2}}}], "dt": "1/64", "scenario": "s",
                        "agents": [{"name": "a", "behavior": "probe.yaml", "set": {"x": 2}}]})");
    expect_pass(formic("test s.json"));
}

}  // namespace
}  // namespace formic::testing
