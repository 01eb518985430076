// The key `renamed_from`, as far as the program.
#include <array>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "formats/refusals.hpp"
#include "loader/origin.hpp"
#include "program/program_data.hpp"

namespace formic::testing {
namespace {

std::vector<std::string> renamings(const Program& program) {
    const runtime::ProgramData& data = runtime::ProgramData::of(program);
    std::vector<std::string> all;
    for (const runtime::Variable& variable : data.variables) {
        for (const std::string& earlier : variable.renamed_from) all.push_back(earlier + ">" + variable.name);
    }
    for (runtime::StateIndex state = runtime::root_state; state < data.states_end(); ++state) {
        for (const std::string& earlier : data.states[state].renamed_from)
            all.push_back(earlier + ">" + data.path(state));
    }
    return all;
}

TEST(Renaming, InEverySectionAndInStates) {
    EXPECT_THAT(renamings(program(R"(
params: {a: {default: 1, renamed_from: p}}
inputs: {b: {type: int, renamed_from: [i, 距离]}}
vars: {c: {default: 1, renamed_from: v}}
globals: {d: {default: 1, renamed_from: g}}
states:
  calm: {states: {rest: {renamed_from: [idle, old.idle]}}}
  angry: {states: {rest: {renamed_from: idle}, wait: {renamed_from: calm}}}
)")),
                ::testing::ElementsAre("p>a", "i>b", "距离>b", "v>c", "g>d", "idle>calm.rest",
                                       "old.idle>calm.rest", "idle>angry.rest", "calm>angry.wait"));
}

TEST(Renaming, UsedFilesKeepTheirs) {
    const std::array<SourceText, 2> parts{{
        {"outer.yaml", "states: {mid: {use: inner}}"},
        {"inner.yaml",
         "vars: {pace: {default: 0, renamed_from: [speed, v]}}\nstates: {rest: {renamed_from: [idle, "
         "calm.idle]}}"},
    }};
    const char* user =
        "vars: {pace: {default: 1, renamed_from: v}}\nstates: {a: {use: outer}, b: {use: inner, "
        "renamed_from: x.y}}";
    EXPECT_THAT(
        renamings(*load_text({"user.yaml", user}, parts)),
        ::testing::ElementsAre("v>pace", "speed>pace", "idle>a.mid.rest", "a.mid.calm.idle>a.mid.rest",
                               "x.y>b", "idle>b.rest", "b.calm.idle>b.rest"));
}

TEST(Renaming, BuiltAndWritten) {
    Builder sentry("sentry");
    sentry.var("pace", {.default_value = 0, .renamed_from = {"speed", "v"}});
    sentry.state("rest").renamed_from("idle").renamed_from("calm.idle");
    const Program built = *sentry.build();
    EXPECT_THAT(renamings(built),
                ::testing::ElementsAre("speed>pace", "v>pace", "idle>rest", "calm.idle>rest"));
    EXPECT_EQ(renamings(*loader::compile_origin(runtime::ProgramData::of(built).origin)), renamings(built));

    sentry.event("hit", {{"damage", {.type = "float", .renamed_from = {"harm"}}}}, {"blow"}).exact_mail();
    const Program exact = *sentry.build();
    const runtime::ProgramData& data = runtime::ProgramData::of(exact);
    EXPECT_THAT(data.events[0].renamed_from, ::testing::ElementsAre("blow"));
    EXPECT_THAT(data.events[0].declared_fields[0].renamed_from, ::testing::ElementsAre("harm"));
    EXPECT_TRUE(data.exact_mail);
}

TEST(Renaming, OfAnEventIsToldFromAFieldOfThatName) {
    const auto event = [](const std::string& text) {
        const Program loaded = program(text);
        return runtime::ProgramData::of(loaded).events.at(0);
    };
    for (const std::string field : {"float", "3", "2s", "true", "[1, 2]", "'word'", "{type: int}"}) {
        EXPECT_EQ(event("events: {e: {renamed_from: " + field + "}}").fields.size(), 1U) << field;
    }
    EXPECT_THAT(event("events: {e: {renamed_from: a.b}}").renamed_from, ::testing::ElementsAre("a.b"));
    EXPECT_THAT(event("events: {e: {renamed_from: [int, 'b']}}").renamed_from,
                ::testing::ElementsAre("int", "b"));
    EXPECT_THAT(event(R"({"events": {"e": {"renamed_from": "a"}}})").renamed_from,
                ::testing::ElementsAre("a"));
}

TEST(Renaming, Refusals) {
    expect_refused({
        {"vars:\n  a: {type: int, renamed_from: b}\n  b: 0", "2:32", "'b' is still declared as a var"},
        {"vars:\n  a: {type: int, renamed_from: a}", "2:32", "'a' is still declared"},
        {"vars:\n  a: {type: int, renamed_from: x}\n  b: {type: int, renamed_from: x}", "3:32",
         "'x' is already renamed to 'a'"},
        {"vars:\n  a: {type: int, renamed_from: x y}", "2:32", "cannot be a name"},
        {"vars:\n  a: {type: int, renamed_from: []}", "2:32", "expected an earlier name"},
        {"events:\n  a: {renamed_from: b}\n  b:", "2:21", "'b' is still declared as an event"},
        {"events:\n  a: {renamed_from: x}\n  b: {renamed_from: x}", "3:21", "'x' is already renamed to 'a'"},
        {"events:\n  e: {a: {type: int, renamed_from: b}, b: int}", "2:36",
         "'b' is still declared as a field"},
        {"trees:\n  t: {params: {a: {type: int, renamed_from: x}}, tree: fail}", "2:31",
         "unknown key 'renamed_from'"},
        {"states:\n  a: {renamed_from: b}\n  b:", "2:21", "there is still a state 'b'"},
        {"states:\n  a: {renamed_from: b.c}\n  b: {states: {c: }}", "2:21", "there is still a state 'b.c'"},
        {"states:\n  a: {renamed_from: x}\n  b: {renamed_from: x}", "3:21", "'x' is already renamed to 'a'"},
        {"states:\n  a: {states: {c: {renamed_from: x}}}\n  b: {renamed_from: a.x}", "3:21",
         "renamed to 'a.c'"},
        {"states:\n  a: {renamed_from: .x}", "2:21", "expected an earlier name, or a path"},
    });
}

}  // namespace
}  // namespace formic::testing
