// The writer and the builder give the same data, functions and specialising as a file does.
#include <array>
#include <functional>
#include <set>
#include <string>

#include <gmock/gmock.h>

#include <formic/builder.hpp>

#include "formats/keeper.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"
#include "program/program_data.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

std::string rewritten(const std::string& text) {
    const formats::Draft draft = loader::read_draft(SourceText{"test.yaml", text});
    EXPECT_FALSE(draft.diagnostics.failed()) << text << draft.diagnostics.to_error().message();
    return formats::write_yaml(draft.model.value_or(model::Behavior{}));
}

std::uint64_t fingerprint(const Program& program) {
    return runtime::ProgramData::of(program).memory.fingerprint;
}

void expect_an_archer(const Result<Program>& program) {
    ASSERT_TRUE(program) << program.error().message();
    EXPECT_EQ(fingerprint(*program), fingerprint(*load(sample("archer.yaml"))));
    World world;
    Population& archers = *world.add(*program);
    const Agent archer = *archers.spawn();
    for (int i = 0; i < 3; ++i) {
        *archers.send(archer, *archers.event("hit"));
        *world.tick(0.25);
    }
    EXPECT_EQ(states_of(archers, archer), "active.combat.take_cover");
    EXPECT_EQ(*archers.get(archer, "hp"), Value(70.0F));
    EXPECT_EQ(*archers.get(archer, "shots"), Value(21.0F));
    EXPECT_EQ(*archers.get(archer, "pose"), Value(Symbol("kneeling")));
    EXPECT_EQ(*archers.get(archer, "word"), Value(Symbol("mood")));
}

TEST(Fronts, WrittenFilesRunTheSame) {
    const std::string unit = rewritten(read_sample("unit.yaml"));
    const std::string errand = read_sample("errand.yaml");
    expect_an_archer(load_text({"copy.yaml", rewritten(read_sample("archer.yaml"))},
                               std::array{SourceText{"unit.yaml", unit}, SourceText{"errand.yaml", errand}}));
}

TEST(Fronts, TheWriterLeavesItsOwnLayoutAsItIs) {
    const std::string text = R"(behavior: all
enums:
  mood: [calm, on, "null", "a，b", 'a,b']
vars:
  temper: mood
  either: "mood"
  word: {type: symbol, default: "mood"}
  usual: {type: mood, default: "on"}
  seen: moment
  dawn: {type: moment, default: 0.1}
  hp: {type: float, initial: 'random(1, 2)'}
  foes: list<agent<wolf>, 4>
  marks: {type: 'list<moment, 2>', default: [never, 0]}
  costs: {type: 'map<mood, vec2, 2>', default: {"on": [1, 2]}, when_full: ignore}
functions:
  first:
    params: {xs: list<int>, n: int}
    returns: int
    value: xs[n]
  hook:
    do: []
  reach:
    abstract: true
host:
  path: {query: [mood], returns: 'list<vec2, 8>'}
trees:
  attack:
    abstract: true
use: [a, b]
on:
  hit:
    continue: true
extend:
  a.b:
    enter: hook()
  c:
)";
    EXPECT_EQ(rewritten(text), text);
}

TEST(Fronts, TheBuilderMakesTheSampleToo) {
    Builder archer("archer");
    archer.enumeration("stance", {"standing", "kneeling"})
        .param("route", {.type = "list<vec2, 16>", .items = {Vec2{0, 0}, Vec2{8, 0.5F}}})
        .param("stock", {.type = "map<symbol, int, 4>", .entries = {{"wood", 3}, {"stone", 1}}})
        .var("temper", {.type = "mood"})
        .var("pose", {.type = "stance", .symbol = "kneeling"})
        .var("word", {.symbol = "mood"})
        .var("seen_at", Moment{})
        .var("shots", {.initial = "max_hp / 10"})
        .var("recent", {.type = "list<float, 2>", .when_full = WhenFull::DropOldest})
        .function("reach", {}, "route[1].x + stock['wood']", "float")
        .procedure("note", {{"into", "list<float>"}, {"amount", "float"}}, "append(into, amount)")
        .subtree("attack", tree::sequence({tree::run("shots += reach()"), tree::wait("pause")}),
                 {{"pause", {.default_value = 1}}});
    archer.root().use("unit").use("errand");
    archer.root().on("hit").run("note(recent, event.damage); seen_at = now; temper = 'angry'").pass_on();
    archer.extend("active.combat").state("take_cover");
    archer.extend("active.combat").when("hp < 75 and in(fight)").to("take_cover");
    const std::string unit = read_sample("unit.yaml");
    const std::string errand = read_sample("errand.yaml");
    expect_an_archer(
        archer.build({}, std::array{SourceText{"unit.yaml", unit}, SourceText{"errand.yaml", errand}}));
}

TEST(Fronts, TheBuilderReportsMistakes) {
    using Mistake = std::function<void(Builder&)>;
    const auto var = [](const Declaration& declaration) -> Mistake {
        return [=](Builder& builder) { builder.var("x", declaration); };
    };
    for (const auto& [mistake, message] : std::initializer_list<std::pair<Mistake, const char*>>{
             {var({.items = {1, 2}}), "needs its type"},
             {var({.type = "list<int>"}), "needs a capacity"},
             {var({.type = "list<int, 1>", .items = {1, 2}}), "its capacity is 1"},
             {var({.type = "list<int, 1>", .items = {1.5}}), "has float where the type has int"},
             {var({.type = "list<symbol, 1>", .items = {Symbol("a")}}), "as its text"},
             {var({.type = "list<int, 1>", .default_value = 1}), "the type is list"},
             {var({.type = "list<int, 1>", .entries = {{1, 2}}}), "only a map"},
             {var({.type = "map<int, int, 1>", .items = {1}}), "only a list"},
             {var({.type = "map<int, int, 2>", .entries = {{1, 2}, {1, 3}}}), "has this key already"},
             {var({.default_value = 1, .initial = "2"}), "not both"},
             {var({.type = "mood"}), "unknown type 'mood'"},
             {[](Builder& b) {
                  b.event("e", {{"x", {.initial = "1"}}});
              },
              "cannot have 'initial'"},
             {[](Builder& b) {
                  b.enumeration("e", {"a", "a"});
              },
              "has the value 'a' already"},
             {[](Builder& b) { b.enumeration("e", {"a"}).enumeration("e", {"b"}); }, "already an enum"},
             {[](Builder& b) { b.function("f", {}, "1").function("f", {}, "2"); }, "already a function"},
             {[](Builder& b) { b.abstract_function("f").root().enter("f()"); }, "abstract"},
             {[](Builder& b) { b.abstract_subtree("t").root().tree(tree::subtree("t")); }, "abstract"},
         }) {
        Builder builder("b");
        mistake(builder);
        const Result<Program> program = builder.build();
        ASSERT_FALSE(program) << message;
        EXPECT_THAT(program.error().message(), ::testing::HasSubstr(message));
        EXPECT_THAT(program.error().message(), ::testing::HasSubstr("front_test.cpp:"));
    }
}

TEST(Fronts, EachPartChangesTheFingerprint) {
    std::set<std::uint64_t> seen;
    for (const char* text : {
             "vars: {x: symbol}",
             "{enums: {m: [a]}, vars: {x: symbol}}",
             "{enums: {m: [a, b]}, vars: {x: symbol}}",
             "{enums: {m: [a]}, vars: {x: {default: 'a'}}}",
             "{enums: {m: [a]}, vars: {x: m}}",
             "vars: {x: {type: symbol, initial: symbol(1)}}",
             "vars: {x: 'list<int, 2>'}",
             "vars: {x: 'list<int, 3>'}",
             "vars: {x: 'list<float, 2>'}",
             "vars: {x: {type: 'list<int, 2>', default: [0]}}",
             "vars: {x: {type: 'list<int, 2>', when_full: ignore}}",
             "vars: {x: {type: 'map<int, int, 2>', default: {1: 0}}}",
             "vars: {x: {type: 'map<int, int, 2>', default: {2: 0}}}",
             "functions: {f: {value: 1}}",
             "functions: {f: {value: 2}}",
             "functions: {f: {value: 2, returns: float}}",
             "functions: {f: {params: {a: int}, do: log a}}",
             "functions: {f: {params: {a: float}, do: log a}}",
             "host: {f: {query: [], returns: 'list<int, 2>'}}",
             "host: {f: {query: [], returns: 'list<int, 3>'}}",
             "{events: {e: }, on: {e: {do: log 1}}}",
             "{events: {e: }, on: {e: {do: log 1, continue: true}}}",
         }) {
        ASSERT_EQ(load_error(text), "");
        EXPECT_TRUE(seen.insert(fingerprint(program(text))).second) << text;
    }
}

}  // namespace
}  // namespace formic::testing
