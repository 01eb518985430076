#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

using Refusal = Workshop;

TEST_F(Refusal, NamesTheConstructAtItsPlace) {
    const std::string head = R"(behavior: probe
inputs: {x: 0, friend: agent<probe>, position: vec2}
vars: {n: 0}
events: {a: {size: 0}, b: }
host: {sees: {query: [], returns: bool}}
fuzzy: {pace: pace.fll}
)";
    overwrite(folder / "pace.fll", contents_of(FORMIC_SOURCE_DIR "/bench/pace_sugeno.fll"));
    // The caret goes where `^` is.
    const std::vector<std::pair<std::string, std::string>> cases{
        {"states: {s: {transitions: [{after: ^1s, to: s}]}}", "'after' depends on time"},
        {"transitions: [{every: ^1s, do: n = 1}]", "'every' depends on time"},
        {"on: {a: {cooldown: ^1s, do: n = 1}}", "'cooldown' depends on time"},
        {"states: {s: {on: {a: {random: {^s: 1}}}}}", "a 'random' target"},
        {"states: {s: {on: {a: {best: {^s: x}}}}}", "a 'best' target"},
        {"tree: {^wait: 1s}", "it has a 'tree'"},
        {"states: {s: {defer: [^a], on: {b: s}}}", "'defer'"},
        {"on: {a: {id: first, once: true, do: n = 1}, b: {do: ^reset first}}", "an action has a 'reset'"},
        {"on: {a: {id: first, once: true, do: n = 1}, b: {when: ^ready(first)}}",
         "a condition reads 'ready'"},
        {"on: {a: {id: first, once: true, do: log ^ready(first)}}", "an action reads 'ready'"},
        {"on: {a: {id: first, once: true, do: ^again()}}\nfunctions: {again: {do: reset first}}",
         "'again' has a 'reset'"},
        {"on: {a: {when: ^free(seats) > 0}}\nresources: {seats: 1}", "a condition reads 'free'"},
        {"on: {a: {when: x > 1 and ^n > 1}}", "a condition reads the var 'n'"},
        {"on: {a: {when: self.^n > 1}}", "the var 'n'"},
        {"on: {a: {when: event.^size > 1}}", "'event.size'"},
        {"on: {a: {when: ^sees()}}", "the host query 'sees'"},
        {"on: {a: {when: ^random() < 0.5}}", "'random'"},
        {"on: {a: {when: ^time_in_state > 1}}", "'time_in_state'"},
        {"on: {a: {when: x > ^dt}}", "'dt'"},
        {"on: {a: {when: friend.^x > 1}}", "another agent's 'x'"},
        {"on: {a: {when: ^alive(friend)}}", "'alive'"},
        {"on: {a: {when: ^slot > 0}}", "'slot'"},
        {"on: {a: {when: '^count_near(probe, 3) > 1'}}", "'count_near'"},
        {"on: {a: {when: '^pace(x, x) > 1'}}", "the fuzzy system 'pace'"},
        {"states: {s: {on: {a: {when: int(^in(s)) > x}}}}", "'in' inside a calculation"},
        {"update: if n > 1 { ^raise b }", "this 'raise' depends on the var 'n'"},
        {"update: let k = x; if x > 1 { ^raise b }; n = k", "share a local"},
        {"update: ^raise a(size = 1)", "'raise' gives values"},
        {"update: n = ^time_in_state", "an action reads 'time_in_state'"},
        {"states: {s: {update: n = float(^in(s))}}", "an action reads 'in'"},
        {"on: {a: {do: ^despawn}}", "'despawn'"},
        {"states: {s: {interruptible: false, on: {b: t}}, t: {enter: ^n = event.size}}\non: {a: t}",
         "has waited"},
    };
    for (const auto& [body, reason] : cases) {
        const auto result = flatten(head + replaced(body, "^", ""));
        ASSERT_FALSE(result) << body;
        const Diagnostic& first = result.error().diagnostics()[0];
        EXPECT_THAT(first.text, ::testing::AllOf(HasSubstr("cannot be flattened"), HasSubstr(reason)))
            << body;
        EXPECT_EQ(first.line, 7U) << body;
        EXPECT_EQ(first.column, body.find('^') + 1) << body;
    }
}

TEST_F(Refusal, CoversValuesThatCannotStandInForTheirParams) {
    overwrite(folder / "part.yaml", R"(
params: {limit: int, ready: false}
members: old
vars: {n: 0}
update: n = count(members, n > limit)
transitions: [{when: ready, do: [let limit = 1, n = limit]}]
)");
    const auto message = [&](const std::string& values) {
        return flatten("states: {s: {use: part, with: " + values + "}}").error().message();
    };
    EXPECT_THAT(message("{limit: 1, ready: in(s)}"), HasSubstr("under 'with' reads 'in'"));
    EXPECT_THAT(message("{limit: 3}"),
                ::testing::AllOf(HasSubstr("to the members"), HasSubstr("both a local")));
}

TEST_F(Refusal, NamesAResourceThatOthersWouldFindChanged) {
    overwrite(old_path, "resources: {seats: 1}");
    for (const char* other :
         {"resources: {seats: 2}", "params: {seats: {type: int, default: 1}}", "enter: []"}) {
        overwrite(new_path, other);
        const auto result = equivalence::compare(old_path, new_path, "");
        ASSERT_FALSE(result) << other;
        EXPECT_THAT(result.error().message(),
                    HasSubstr("the resource 'seats' is not declared alike in both"));
    }
}

TEST_F(Refusal, LuaFlattensUnlessItHasFunctions) {
    overwrite(folder / "plain.lua", "return { enter = 'log 1' }");
    EXPECT_EQ(formic("automaton minimize plain.lua"), 0) << printed();
    overwrite(folder / "hooked.lua", "return {\n  enter = function(self) end,\n}");
    EXPECT_EQ(formic("automaton minimize hooked.lua"), 2);
    EXPECT_THAT(printed(), ::testing::AllOf(HasSubstr("hooked.lua:2"), HasSubstr("a function in Lua")));
}

TEST_F(Refusal, ListsAllThatIsWrongInBothFiles) {
    overwrite(old_path, "states: {s: {transitions: [{after: 1s, to: s}, {every: 1s, to: s}]}}");
    overwrite(new_path, "states: {s: {on: {a: nowhere}}}");
    const std::string message = equivalence::compare(old_path, new_path, "").error().message();
    for (const char* part : {"'after'", "'every'", "new.yaml:1:"}) EXPECT_THAT(message, HasSubstr(part));
    EXPECT_THAT(equivalence::compare(folder / "missing.yaml", old_path, "").error().message(),
                HasSubstr("missing.yaml"));
}

}  // namespace
}  // namespace formic::testing
