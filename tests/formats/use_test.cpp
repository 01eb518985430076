// States that take their body from another file.
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <formic/formic.hpp>

namespace formic {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Files = std::vector<std::pair<std::string, std::string>>;

Result<Program> load_user(const std::string& text, const Files& files) {
    std::vector<SourceText> others;
    for (const auto& [name, contents] : files) others.push_back({name, contents});
    return load_text({"user.yaml", text}, others);
}

std::string only_error(const std::string& text, const Files& files) {
    const auto result = load_user(text, files);
    if (result) return "";
    EXPECT_EQ(result.error().diagnostics().size(), 1U) << result.error().message();
    return result.error().message();
}

struct User {
    User(const std::string& text, const Files& files)
        : population(*world.add(*load_user(text, files))), agent(*population.spawn()) {}

    /// Gives the leaf that the agent is then in.
    std::string send(const char* event) {
        *population.send(agent, *population.event(event));
        *world.tick(1);
        return population.path(population.active_states(agent).at(0));
    }
    [[nodiscard]] Value get(const char* name) const { return *population.get(agent, name); }

    World world;
    Population& population;
    Agent agent;
};

TEST(Use, TheFilesCodeRunsAroundTheUsers) {
    const auto code = [](const std::string& digit) {
        std::string keys;
        for (const std::string key : {"enter", "update", "exit", "suspend", "resume"})
            keys.append(key)
                .append(": at_")
                .append(key)
                .append(" = at_")
                .append(key)
                .append(" * 10 + ")
                .append(digit)
                .append(", ");
        return keys;
    };
    User user(
        "events: {go: , stun: }\nstates:\n  a: {use: part, " + code("2") +
            "on: {stun: {push: b}, go: b}}\n  b: {on: {go: {pop: true}}}",
        {{"part.yaml",
          "{" + code("1") + "vars: {at_enter: 0, at_update: 0, at_exit: 0, at_suspend: 0, at_resume: 0}}"}});
    for (const char* event : {"stun", "go", "go"}) user.send(event);
    for (const char* name : {"at_enter", "at_update", "at_resume"})
        EXPECT_EQ(user.get(name), Value(12.0F)) << name;
    for (const char* name : {"at_exit", "at_suspend"}) EXPECT_EQ(user.get(name), Value(21.0F)) << name;
}

TEST(Use, TheUserAddsChildrenAndItsTransitionsComeFirst) {
    const Files interact{{"interact.yaml", R"(
vars: {visits: 0}
events: {bird: , lion: , undo: }
enter: visits += 1
on: {bird: with_bird, lion: with_lion, undo: {back: true}}
states: {look: , wait: })"}};
    User user(R"(
states:
  meet:
    use: interact
    on: {lion: flee}
    states: {with_bird: , with_lion: }
  flee:)",
              interact);
    EXPECT_EQ(user.send("bird"), "meet.with_bird");
    EXPECT_EQ(user.send("undo"), "meet.look");
    EXPECT_EQ(user.get("visits"), Value(1.0F));
    EXPECT_EQ(user.send("lion"), "flee");
    EXPECT_EQ(
        User("use: interact.yaml\ninitial: wait\nstates: {with_bird: , with_lion: }", interact).send("undo"),
        "wait");
}

TEST(Use, EachUseHasItsOwnStatesAndArguments) {
    User user(R"(
params: {step: 100}
vars: {base: 2}
events: {next: }
states:
  a: {use: count, with: {step: base + 1}, on: {next: b}, exit: total += step}
  b: {use: count})",
              {{"count.yaml",
                "params: {step: 1}\nvars: {total: 0}\nevents: {go: }\non: {go: add}\n"
                "states: {rest: , add: {enter: total += step}}"}});
    EXPECT_EQ(user.send("go"), "a.add");
    EXPECT_EQ(user.get("total"), Value(3.0F));
    user.send("next");
    EXPECT_EQ(user.send("go"), "b.add");
    EXPECT_EQ(user.get("total"), Value(203.0F));
}

TEST(Use, ArgumentsPassDownAChain) {
    const Files files{
        {"lib/inner.yaml", "params: {n: 1}\nvars: {sum: 0}\nenter: sum += n"},
        {"lib/plain.yaml", "use: inner\nenter: sum += 10 * n"},
        {"lib/twice.yaml", "params: {n: 0}\nuse: inner\nwith: {n: 2 * n}\nstates: {a: {use: inner}}"}};
    EXPECT_EQ(User("use: lib/plain", files).get("sum"), Value(11.0F));
    EXPECT_EQ(User("use: lib/plain\nwith: {n: 3}", files).get("sum"), Value(33.0F));
    const User twice("use: lib/twice\nwith: {n: 3}", files);
    EXPECT_EQ(twice.get("sum"), Value(9.0F));
    EXPECT_FALSE(twice.population.get(twice.agent, "n"));
}

TEST(Use, EventsJoinTheirFields) {
    User user("use: part\nevents: {hit: {a: 5, c: 1}}",
              {{"part.yaml",
                "vars: {x: 0}\nevents: {hit: {a: 1, b: 20}}\non: {hit: {do: x = event.a + event.b}}"}});
    *user.population.send(user.agent, *user.population.event("hit"));
    *user.world.tick(1);
    EXPECT_EQ(user.get("x"), Value(25.0F));
}

TEST(Use, OtherBehavioursSeeWhatAFileBringsIn) {
    EXPECT_EQ(only_error("vars: {foe: agent<wolf>}\nenter: log foe.hunger",
                         {{"wolf.yaml", "use: animal"}, {"animal.yaml", "vars: {hunger: 0}"}}),
              "");
}

TEST(Use, AMistakeGivesOneErrorInTheRightFile) {
    const Files files{
        {"part.yaml", "params: {range: 1}\nvars: {hp: 1}\nhost: {f: {action: [int]}}\nstates: {a: }"},
        {"other.yaml", "vars: {hp: 2}"},
        {"typo.yaml", "vars: {hp: 1}\nenter: ph = 1"},
        {"shape.yaml", "vars: {hp: flaot}"},
        {"broken.yaml", "vars: ["},
        {"ping.yaml", "use: pong"},
        {"pong.yaml", "states: {a: {use: ping}}"}};
    struct Case {
        const char* text;
        const char* place;
        const char* message;
    };
    for (const auto& [text, place, message] : std::initializer_list<Case>{
             {"use: prat\nenter: hp = 1", "user.yaml:1:6", "did you mean 'part'?"},
             {"use: part\nwith: {rnage: 2}", "user.yaml:2:8", "did you mean 'range'?"},
             {"use: part\nwith: {hp: 2}", "user.yaml:2:8", "one of its vars"},
             {"use: part\nstates: {a: }", "user.yaml:2:10", "has a state 'a' already"},
             {"use: part\nvars: {hp: int}", "user.yaml:2:8",
              "of type int here, but of type float in part.yaml:2"},
             {"use: part\ninputs: {hp: 1}", "user.yaml:2:10", "under inputs here, but under vars"},
             {"use: part\nhost: {f: {action: []}}", "user.yaml:2:8", "{action: [int]} in part.yaml:3"},
             {"states: {x: {use: part}, y: {use: other}}", "user.yaml:1:35",
              "declare it in this file to choose"},
             {"states: {x: {use: typo}, y: {use: typo}}", "typo.yaml:2:8", "'ph'"},
             {"use: shape\nenter: hp = 1", "shape.yaml:1:12", "'flaot'"},
             {"use: broken\nenter: hp = 1", "broken.yaml:", "syntax error"},
             {"use: user", "user.yaml:1:6", "user.yaml -> user.yaml"},
             {"use: ping", "pong.yaml:1:19", "ping.yaml -> pong.yaml -> ping.yaml"},
         }) {
        EXPECT_THAT(only_error(text, files), AllOf(HasSubstr(place), HasSubstr(message))) << text;
    }
    EXPECT_THAT(only_error("use: p\nwith: {n: true}", {{"p.yaml", "params: {n: 1}\nenter: log n"}}),
                HasSubstr("user.yaml:2:11"));
}

TEST(Use, LimitsAreRefused) {
    const auto chain = [](int length, int uses, const std::string& last) {
        Files files;
        for (int i = 0; i < length; ++i) {
            std::string text = "states:\n";
            for (int j = 0; j < uses; ++j)
                text += "  s" + std::to_string(j) + ": {use: f" + std::to_string(i + 1) + "}\n";
            files.emplace_back("f" + std::to_string(i) + ".yaml", i + 1 < length ? text : last);
        }
        return files;
    };
    EXPECT_EQ(only_error("use: f0", chain(32, 1, "{}")), "");
    EXPECT_THAT(only_error("use: f0", chain(33, 1, "{}")), HasSubstr("more than 32 deep"));
    EXPECT_THAT(only_error("use: f0", chain(30, 2, "{}")), HasSubstr("add up to more than"));
    EXPECT_THAT(only_error("use: f0", chain(12, 2, "enter: log '" + std::string(100'000, 'a') + "'")),
                HasSubstr("64 MiB"));
}

}  // namespace
}  // namespace formic
