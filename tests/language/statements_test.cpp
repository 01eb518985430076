// The order in which code reads, writes, draws and calls, and what its names mean.
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

constexpr std::string_view statement_declarations = R"(behavior: test
vars: {a: 1, b: 2, n: {type: int, default: 7}, v: vec2, t: true, f: false}
host:
  note: {action: [float]}
  count: {action: [int]}
  ask: {query: [int], returns: bool}
  bump: {query: [], returns: float}
  swap: {query: [vec2], returns: vec2}
update: |
)";

std::string indented(std::string_view code) {
    std::string text = "  ";
    for (const char c : code) text += c == '\n' ? "\n  " : std::string(1, c);
    return text + "\n";
}

// Runs the code once, and lists what it passed to `note` and `count`, and after a `?`, to `ask`.
// `ask` tells whether its argument is odd. `bump` adds 10 to the var `a` and gives 100.
std::string calls_of(std::string_view code) {
    Solo solo(std::string(statement_declarations) + indented(code));
    std::string calls;
    const auto record = [&](const std::string& call) { calls += (calls.empty() ? "" : " ") + call; };
    *solo.population.bind("note", [&](Agent, float x) { record(::testing::PrintToString(x)); });
    *solo.population.bind("count", [&](Agent, int x) { record(std::to_string(x)); });
    *solo.population.bind("swap", [](Agent, Vec2 v) { return Vec2{v.y, v.x}; });
    *solo.population.bind("ask", [&](Agent, int x) {
        record(std::string("?") + std::to_string(x));
        return x % 2 == 1;
    });
    *solo.population.bind("bump", [&, a = *solo.population.column<float>("a")](Agent self) {
        a[self] += 10;
        return 100.0F;
    });
    solo.tick();
    return calls;
}

struct Calls {
    std::string code;
    std::string calls;
};

void expect_calls(const std::vector<Calls>& cases) {
    for (const auto& [code, calls] : cases) EXPECT_EQ(calls_of(code), calls) << code;
}

TEST(Statements, AssignmentsRunInOrder) {
    expect_calls({
        {"a = b; b = a; note(a); note(b)", "2 2"},
        {"let old = a; a = b; b = old; note(a); note(b)", "2 1"},
        {"a += 5; a *= 3; a -= 2; a /= 4; a %= 3; note(a)", "1"},
        {"let old = a; a = 5; a = old; note(a)", "1"},
        {"count(n / 2 * 2); n *= 3 / 2; count(n); n -= 1 / 2; count(n)", "7 10 9"},
        {"n /= 2; count(n); count(n / 2); note(n / 2)", "3 1 1.5"},
        {"v.x = 3; v.y = v.x + 1; v = vec2(v.y, v.x); note(v.x); note(v.y)", "4 3"},
        {"self.a = 4; self.v.y += self.a; note(v.y)", "4"},
    });
}

TEST(Statements, LocalsKeepTheirValues) {
    expect_calls({
        {"let x = a; a = 5; note(a); note(x)", "5 1"},
        {"let x = a + b; if t { a = 5; if t { b = 6; note(x) } }; note(x)", "3 3"},
        {"let x = 1; if t { x = 2 }; if f { x = 3 }; count(x)", "2"},
        {"let x = a; if f { x = 2 } else { if t { x += b; b = 9 } }; note(x)", "3"},
        {"let x = 1; let y = 2; if t { x = y; y = 5 } else { y = x }; count(x); count(y)", "2 5"},
        {"let x = 1; if t { let x = 2; x += 1; count(x) }; count(x)", "3 1"},
        {"let w = vec2(a, b); if t { w.y = 7 }; note(w.x); note(w.y)", "1 7"},
        {"let x = 2147483647; x += 1; count(x)", "-2147483648"},
    });
}

TEST(Statements, OneBranchRuns) {
    expect_calls({
        {"if a > 1 { count(1) } else if b > 1 { count(2) } else { count(3) }", "2"},
        {"if t { t = false; count(1) } else { count(2) }", "1"},
        {"a = 5; if a > 4 { a = 0 }; note(a)", "0"},
        {"if ask(1) {}", "?1"},
    });
}

TEST(Statements, LayoutIsFree) {
    expect_calls({
        {"a = 1 +\n  2 *\n\n  3 # seven\nnote(a);;", "7"},
        {"a =\n  min(5,\n  4\n  + 3)\nnote(a)", "5"},
        {"if (f)\n{\n  count(1)\n}\n# otherwise\nelse\n{\n  count(2)\n}", "2"},
        {"if t and\n  not f { count(1) } count(2)", "1 2"},
    });
}

TEST(Statements, QueriesAreAskedOnlyWhenReached) {
    expect_calls({
        {"count(int(f and ask(1)))", "0"},
        {"count(int(t and ask(1)))", "?1 1"},
        {"count(int(t or ask(2)))", "1"},
        {"count(int(ask(2) or ask(4) or ask(5) or ask(7)))", "?2 ?4 ?5 1"},
        {"count(int(ask(1) and (ask(2) or not ask(3))))", "?1 ?2 ?3 0"},
        {"note(if(f, bump(), n)); note(a)", "7 1"},
        {"note(if(ask(1), int(ask(3)), bump()))", "?1 ?3 1"},
        {"let unused = ask(1); t = ask(1) == ask(1)", "?1 ?1 ?1"},
    });
}

TEST(Statements, OperandsAreEvaluatedFromLeftToRight) {
    expect_calls({
        {"note(a + bump() + a)", "112"},
        {"a = 5; a += bump(); note(a)", "105"},
        {"a = 5; b = bump(); note(a)", "15"},
        {"note(a + if(t, bump() + a, 0) + a)", "123"},
        {"t = int(ask(1)) > int(ask(2))", "?1 ?2"},
        {"v = swap(vec2(a, bump())) + swap(swap(vec2(a, b))); note(v.x); note(v.y)", "111 3"},
    });
}

TEST(Statements, OnlyDrawsThatAreReachedAdvanceTheStream) {
    Solo solo(R"(behavior: test
vars: {first: 0, second: 0, third: 0, f: false}
update: |
  first = random()
  f = f and random() < 2
  second = if(f, random(), random())
  let unused = random()
  third = random()
transitions:
  - {when: random() < 0, do: f = true}
)");
    solo.tick();
    const auto [key, counter] = random_stream(0, solo.agent);
    EXPECT_EQ(solo.get("first"), random_draw(key, counter + 1));
    EXPECT_EQ(solo.get("second"), random_draw(key, counter + 2));
    EXPECT_EQ(solo.get("third"), random_draw(key, counter + 4));
}

TEST(Statements, ThePiecesOfAListShareTheirLocals) {
    Solo solo("behavior: test\nvars: {a: 0}\nenter:\n  - let x = 4\n  - a = x * x\n");
    EXPECT_EQ(solo.get("a"), 16);
}

TEST(Statements, LongCodeRuns) {
    std::string sums;
    std::string branches = "let x = 0\n";
    for (int i = 0; i < 20'000; ++i) sums += "n += 1\n";
    for (int i = 0; i < 2000; ++i) branches += "if t { x += 1 }\n";
    EXPECT_EQ(calls_of(sums + "count(n)"), "20007");
    EXPECT_EQ(calls_of(branches + "count(x)"), "2000");
}

TEST(Names, DeclaredNamesHideBuiltInOnes) {
    Solo solo(R"(behavior: test
vars: {distance: 0, pi: 3, log: 0, min: 0, leader: 0, target: 0}
host:
  max: {query: [float], returns: float}
update: distance = distance(vec2(0, 0), vec2(pi, 4)); log = max(pi)
)");
    *solo.population.bind("max", [](Agent, float x) { return -x; });
    solo.tick();
    EXPECT_EQ(solo.get("distance"), 5);
    EXPECT_EQ(solo.get("log"), -3);
}

// The state that an agent comes to from `a.start`.
std::string reached_by(const std::string& target) {
    Solo solo(R"(behavior: test
states:
  a:
    states:
      start:
        transitions: [{when: true, to: )" +
              target + R"(}]
        states: {first: {}, near: {}, own: {}}
      near:
  b:
    states:
      own:
      top:
      deep: {states: {near: {}, go home: {}}}
  top:
  near:
)");
    solo.tick();
    return solo.states();
}

TEST(Names, TargetsAreLookedForNearbyFirst) {
    EXPECT_EQ(reached_by("near"), "a.near");
    EXPECT_EQ(reached_by("own"), "a.start.own");
    EXPECT_EQ(reached_by("top"), "top");
    EXPECT_EQ(reached_by(".near"), "near");
    EXPECT_EQ(reached_by("b.top"), "b.top");
    EXPECT_EQ(reached_by("deep.near"), "b.deep.near");
    EXPECT_EQ(reached_by("go home"), "b.deep.go home");
}

TEST(Names, InitialNamesAnyStateInside) {
    const auto start = [](const std::string& initial) {
        return Solo("behavior: test\nstates:\n  a:\n    initial: " + initial +
                    "\n    states: {b: {states: {x: {}, y: {}, z: {}}}, y: {}}\n  z:\n")
            .states();
    };
    EXPECT_EQ(start("y"), "a.y");
    EXPECT_EQ(start("z"), "a.b.z");
    EXPECT_EQ(start("b.y"), "a.b.y");
    EXPECT_EQ(start("a.b"), "a.b.x");
}

TEST(Names, InTakesAPathOrAQuotedName) {
    Solo solo(R"(behavior: test
vars: {seen: vec3}
update: seen = vec3(int(in(calm.idle)), int(in('go home')), int(in(calm)))
states: {calm: {states: {idle: {}, go home: {}}}}
)");
    solo.tick();
    EXPECT_EQ(solo.get<Vec3>("seen"), (Vec3{1, 0, 1}));
}

TEST(Names, EachStateHasItsOwnTime) {
    Solo solo(R"(behavior: test
vars: {outer: 0, inner: 0, left_at: 0}
update: outer = time_in_state
states:
  a:
    transitions: [{after: 2s, do: left_at = time_in_state, to: b}]
  b:
    update: inner = time_in_state
)");
    solo.tick(5, 1);
    EXPECT_EQ(solo.get("outer"), 5);
    EXPECT_EQ(solo.get("inner"), 3);
    EXPECT_EQ(solo.get("left_at"), 2);
}

}  // namespace
}  // namespace formic::testing
