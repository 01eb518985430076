// Scenarios and commands with lists, maps, enums and moments.
#include <set>
#include <sstream>

#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view keeper = R"(behavior: keeper
enums: {mood: [calm, wary, angry]}
params: {route: {type: "list<vec2, 3>", default: [[1, 1]]}}
globals: {stock: "map<symbol, int, 4>", alarms: "list<float, 40>"}
host:
  near_by: {query: [], returns: "list<agent, 2>"}
  feel: {query: [], returns: mood}
events: {look: , order: {how: mood, by: moment}}
vars:
  ahead: {type: "list<vec2, 3>", initial: route}
  steps: int
  threat: "map<agent, float, 2>"
  moods: "map<int, mood, 2>"
  seen: "list<agent, 2>"
  temper: mood
  seen_at: moment
functions:
  busy: {value: size(ahead) > 2}
enter: steps = size(route)
on:
  look: {do: 'seen = near_by(); seen_at = now; temper = feel()'}
  order: {do: "temper = event.how; seen_at = event.by", continue: true}
states:
  idle: {transitions: [{when: "busy() and any(p in ahead, p.x > 7) and since(seen_at) > 1s", to: walk}]}
  walk:
)";

class DataScenario : public Sandbox {
protected:
    /// The steps start on line 9.
    Outcome run(const std::string& steps, const std::string& flags = "") {
        write("keeper.yaml", keeper);
        write("s.yaml", R"(dt: 1/4
globals: {stock: {wood: 3, stone: 1}}
host: {near_by: [crew.1, k], feel: wary}
agents:
- {name: k, behavior: keeper.yaml, set: {route: [[0, 0], [8, 0.5]], threat: {crew.1: 5, crew.0: 0.1}}}
- {name: crew, behavior: keeper.yaml, count: 2}

steps:
)" + steps);
        return formic("run s.yaml " + flags);
    }

    void expect_pass(const std::string& steps) {
        const Outcome outcome = run(steps);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(DataScenario, AListParamIsThereBeforeInitialAndEnter) {
    expect_pass(R"(
- expect: {k: {ahead: [[0, 0], [8, 0.5]], steps: 2}, crew: {ahead: [[1, 1]], route.size: 1, threat: {}}}
)");
}

TEST_F(DataScenario, ItemsAreSetAndExpectedAsAWholeOrOneByOne) {
    expect_pass(R"(
- expect: {k.threat: {crew.0: 0.100001, crew.1: {min: 4}}, k.threat.crew.1: 5, k.threat.k: 0, k.moods.7: calm}
- expect: {stock: {stone: ~, wood: 3}, stock.wood: {max: 3}, stock.size: 2, alarms: []}
- set: {k.ahead.1: [2, 2], stock.iron: 9, stock.wood: 4, alarms: [1, 2s], crew: {moods: {7: angry}}}
- expect: {k: {ahead: [~, {min: [2, 2]}]}, stock: {wood: 4, stone: 1, iron: 9}, alarms.1: 2, crew.1.moods.7: angry}
- set: {k.ahead: [], crew.0.route.0: [5, 5]}
- despawn: crew.1
- expect: {k: {ahead.size: 0, threat: {crew.0: 0.1}}, crew.route: [[5, 5]]}
)");
}

TEST_F(DataScenario, EachItemAndEachAgentDrawsItsOwnScatteredValue) {
    const Outcome outcome = run(R"(
- set: {crew.ahead: [{random: [[0, 0], [1, 1]]}, {random: [[0, 0], [1, 1]]}]}
- expect: {crew.ahead: [{min: [0, 0], max: [1, 1]}, {min: [0, 0], max: [1, 1]}]}
- print: [crew.0, crew.1]
)");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::set<std::string> numbers;
    for (const std::string& line : lines_of(outcome.out)) {
        std::istringstream words(line.starts_with("  ahead") ? line.substr(line.find('[')) : "");
        for (std::string word; words >> word;) numbers.insert(word.substr(word.find('0'), 8));
    }
    EXPECT_EQ(numbers.size(), 8U) << outcome.out;
}

TEST_F(DataScenario, StandInsGiveListsAndEnums) {
    expect_pass(R"(
- host: {crew.0.near_by: []}
- send: {to: keeper, event: look}
- tick: 1
- expect: {k: {seen: [crew.1, k], temper: wary}, crew.0.seen: []}
- host: {near_by: [none]}
- send: {to: crew, event: look}
- tick: 1
- expect: {crew: {seen: [none], called: {near_by: 4}}}
)");
}

TEST_F(DataScenario, MomentsAreTimes) {
    expect_pass(R"(
- expect: {k.seen_at: never}
- wait: 1s
- send: {to: k, event: look}
- send: {to: crew.0, event: order, data: {how: angry, by: 100s}}
- set: {crew.1.seen_at: 500ms}
- tick: 1
- expect: {k.seen_at: 1.25s, crew.0: {seen_at: {min: 99s}, temper: angry}, crew.1.seen_at: 0.5}
)");
}

TEST_F(DataScenario, FailuresShowTheItems) {
    std::string many = "0";
    for (int i = 1; i < 20; ++i) many += ", " + std::to_string(i);
    const Outcome outcome = run(R"(- expect: {k.ahead: [[0, 0], [8, 1]]}
- expect: {k.ahead: [~]}
- expect: {k.ahead.2: [0, 0]}
- expect: {k.threat: {k: 5, crew.0: ~}}
- expect: {crew.ahead.size: {min: 2}}
- expect: {stock.wood: 4}
- expect: {k.seen_at: 1s}
- set: {alarms: [)" + many + R"(]}
- expect: {alarms: []}
)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        errors(outcome),
        ElementsAre(
            HasSubstr("k.ahead to be [[0, 0], [8, 1]], but it is [[0, 0], [8, 0.5]]; item 1 is [8, 0.5]"),
            HasSubstr("to be [anything], but it is [[0, 0], [8, 0.5]]; its size is 2, not 1"),
            HasSubstr("k.ahead.2 to be [0, 0], but there is no such item in [[0, 0], [8, 0.5]]"),
            HasSubstr("but it is {crew.1: 5, crew.0: 0.1}; it has no key k"),
            HasSubstr("crew.0.ahead.size to be at least 2, but it is 1: [[1, 1]] (failed for 2 of 2)"),
            HasSubstr("expected stock.wood to be 4, but it is 3"),
            HasSubstr("k.seen_at to be 1, but it is never"), HasSubstr("14, 15, and 4 more]")));
}

TEST_F(DataScenario, PrintShowsThemInTextAndJson) {
    EXPECT_THAT(run("- print: k\n").out,
                HasSubstr("  ahead = [[0, 0], [8, 0.5]]\n  steps = 2\n  threat = {crew.1: 5, crew.0: 0.1}\n"
                          "  moods = {}\n  seen = []\n  temper = calm\n  seen_at = never\n"));
    EXPECT_THAT(
        run("- set: {k: {seen: [none, k], moods: {-1: wary}, seen_at: 2s}}\n- print: k\n", "--json").out,
        HasSubstr(R"({"ahead": [[0, 0], [8, 0.5]], "steps": 2, "threat": {"crew.1": 5, "crew.0": 0.1}, )"
                  R"("moods": {"-1": "wary"}, "seen": [null, "k"], "temper": "calm", "seen_at": 2})"));
}

TEST_F(DataScenario, BadValuesAreRefusedBeforeTheRun) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"- set: {k.temper: agnry}", "the enum 'mood' has no value 'agnry'; did you mean 'angry'?"},
        {"- expect: {k.temper: sleepy}", "its values are calm, wary, angry"},
        {"- expect: {k.moods.1: clam}", "did you mean 'calm'?"},
        {"- send: {to: k, event: order, data: {how: warry}}", "did you mean 'wary'?"},
        {"- host: {feel: clam}", "did you mean 'calm'?"},
        {"- host: {near_by: [k, k, k]}", "these are 3 items, and a list<agent, 2> holds at most 2"},
        {"- host: {near_by: k}", "expected a list<agent, 2>"},
        {"- set: {k.ahead: [1]}", "a vec2"},
        {"- set: {k.ahead: }", "found nothing"},
        {"- set: {k.threat: [1]}", "expected a map<agent, float, 2>"},
        {"- set: {k.threat: {none: 1}}", "'none' cannot be a key"},
        {"- set: {k.threat: {crow.0: 1}}", "did you mean 'crew'?"},
        {"- set: {k.moods: {1: calm, 1.0: wary}}", "an earlier key is the same"},
        {"- set: {k.ahead.3: [0, 0]}", "a whole number from 0 to 2"},
        {"- set: {k.ahead.size: 0}", "a size cannot be set"},
        {"- expect: {k.steps.size: 0}", "only a list or a map has items"},
        {"- expect: {k.ahed.0: [0, 0]}", "did you mean 'ahead'?"},
        {"- expect: {crew.sum_of: {ahead: 1}}", "only floats, ints and bools have a sum"},
        {"- set: {k.seen_at: -1s}", "'never', or a time"},
    };
    std::string steps;
    for (const auto& entry : cases) steps += entry.first + '\n';
    expect_refusals(run(steps), 9, cases);
}

TEST_F(DataScenario, SettingAnItemThatIsNotThereEndsTheRun) {
    const Outcome outcome = run("- set: {k.ahead.2: [0, 0]}\n");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(errors(outcome),
                ElementsAre(HasSubstr("s.yaml:9:11: error: 'ahead' has no item 2: its size is 2")));
}

TEST_F(DataScenario, ARunIsRecordedReplayedAndExplained) {
    const Outcome outcome = run(R"(
- send: {to: k, event: look}
- tick: 1
- set: {k.ahead: [[0, 0], [1, 1], [9, 9]], stock.wood: 0}
- wait: 2s
)",
                                "--trace --record a.rec");
    EXPECT_THAT(outcome.out, HasSubstr("1.5000s  k: idle -> walk"));
    EXPECT_THAT(formic("replay a.rec").out, HasSubstr("9 ticks matched"));
    const std::string why = formic("replay a.rec --why k --tick 6").out;
    EXPECT_THAT(why, HasSubstr("to walk: fired"));
    EXPECT_THAT(why, HasSubstr("  route = [[0, 0], [8, 0.5]]\n"));
    EXPECT_THAT(why, HasSubstr("  seen = [crew.1, k]\n"));
}

TEST_F(DataScenario, GraphAndConvertKeepWhatIsWritten) {
    const std::string steps = "- send: {to: k, event: look}\n- tick: 3\n- print: k\n";
    const std::string before = run(steps, "--json").out;
    EXPECT_THAT(formic("graph keeper.yaml").out, HasSubstr("on order (continue)"));
    ASSERT_EQ(formic("convert keeper.yaml again.yaml").status, 0);
    ASSERT_EQ(shell("mv again.yaml keeper.yaml").status, 0);
    EXPECT_EQ(formic("run s.yaml --json").out, before);
}

}  // namespace
}  // namespace formic::testing
