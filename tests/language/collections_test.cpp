// Lists and maps, as docs/collections.md describes them.
#include <gmock/gmock.h>

#include "language/marked_errors.hpp"
#include "language/stage.hpp"

namespace formic::testing {
namespace {

constexpr std::string_view collection_declarations = R"(
enums: {mood: [calm, angry]}
params:
  route: {type: "list<vec2, 4>", default: [[0, 0], [8, 0]]}
vars:
  n: int
  xs: {type: "list<int, 3>", default: [5, 6]}
  one: list<int, 1>
  flags: list<bool, 5>
  path: list<vec2, 4>
  recent: {type: "list<int, 2>", when_full: drop_oldest}
  top: {type: "list<float, 2>", when_full: drop_least}
  first: {type: "list<int, 2>", when_full: ignore}
  stock: {type: "map<symbol, int, 3>", default: {wood: 3, stone: 1}}
  tempers: map<int, mood, 2>
  threat: {type: "map<agent, float, 2>", when_full: drop_least}
  seen: list<agent, 2>
functions:
  show: {params: {list: list<int>}, do: "for x in list { log x }"}
  next: {value: int(random() * 2)}
)";

void expect_of_collections(const std::vector<Report>& cases) {
    for (const auto& [code, lines] : cases)
        EXPECT_EQ(first_tick(collection_declarations, code), lines) << code;
}

TEST(Lists, AreReadAndChanged) {
    expect_of_collections({
        {"log size(xs), xs[0], xs[1], contains(xs, 6), contains(xs, 7), route[1]", "2 5 6 true false (8, 0)"},
        {"append(xs, 7); xs[0] = 1; xs[1] *= 2; show(xs)", "1; 12; 7"},
        {"append(xs, 7); remove(xs, 0); show(xs); clear(xs); log size(xs)", "6; 7; 0"},
        {"path = route; path[1].y = 3; path[1].y += 1; log path[1], route[1]", "(8, 4) (8, 0)"},
        {"append(flags, false); append(flags, true); log flags[0], flags[1], count(f in flags, f)",
         "false true 1"},
        {"let ys = xs; append(ys, 9); xs[0] = 0; show(ys)", "5; 6; 9"},
        {"xs = xs; show(xs)", "5; 6"},
        {"append(seen, none); append(seen, self); remove(seen, none); log size(seen), seen[0]", "1 solo#0"},
        {"log xs[3 / 2], xs[xs[0] - 5]", "6 5"},
    });
}

TEST(Lists, AnIndexIsEvaluatedOnce) {
    EXPECT_EQ(first_tick(collection_declarations, "xs[next()] += 1; log sum(xs), random()"),
              first_tick(collection_declarations, "n = next(); log 12, random()"));
}

TEST(Lists, AFullOneDoesWhatItsDeclarationSays) {
    expect_of_collections({
        {"for i in range(4) { append(recent, i); append(first, i) }; show(recent); show(first)",
         "2; 3; 0; 1"},
        {"append(top, 3); append(top, 1); append(top, 2); append(top, 0); log top[0], top[1]", "3 0"},
        {"append(xs, 7); recent = xs; show(recent)", "6; 7"},
        {"append(xs, 7); append(xs, 8); log size(xs)",
         "3; solo#0 has faulted: 'xs' is full, with 3 items; give it a larger capacity, or 'when_full'"},
        {"one = xs; show(one)",
         "5; solo#0 has faulted: 'one' is full, with 1 item; give it a larger capacity, or 'when_full'"},
    });
}

TEST(Lists, ABadIndexFaultsAndChangesNothing) {
    expect_of_collections({
        {"log xs[2]", "0; solo#0 has faulted: 'xs' has no index 2, as its size is 2"},
        {"xs[n - 1] = 1; show(xs)", "5; 6; solo#0 has faulted: 'xs' has no index -1, as its size is 2"},
        {"remove(one, 0)", "solo#0 has faulted: 'one' has no index 0, as its size is 0"},
        {"log size(one) > 0 and one[0] > 0, if(size(one) > 0, one[0], -1)", "false -1"},
    });
}

TEST(Lists, AFaultInAnUpdateKeepsItsTreeFromBeingDriven) {
    EXPECT_EQ(first_tick("vars: {x: 0, xs: 'list<int, 1>'}\ntree: {do: log 'driven'}", "x = xs[0]"),
              "solo#0 has faulted: 'xs' has no index 0, as its size is 0");
}

TEST(Maps, KeepTheOrderOfInsertion) {
    expect_of_collections({
        {"stock['iron'] += 2; stock['wood'] -= 1; for k in stock { log k, stock[k] }",
         "wood 2; stone 1; iron 2"},
        {"remove(stock, 'wood'); remove(stock, 'gold'); stock['wood'] = 9; for k in stock { log k }",
         "stone; wood"},
        {"log stock['gold'], contains(stock, 'gold'), size(stock), tempers[4]", "0 false 2 calm"},
        {"for k in stock { remove(stock, k); log k }; log size(stock)", "wood; stone; 0"},
        {"threat[none] = 1; threat[self] = 2; log size(threat), best(a in threat, threat[a])", "1 solo#0"},
    });
}

TEST(Maps, ForgetTheDeadAtOnce) {
    Stage stage{{"boss", R"(
vars: {threat: "map<agent, float, 2>", kept: "list<agent, 4>"}
events: {hit: }
on: {hit: {do: "append(kept, event.sender); threat[event.sender] += 1"}}
update: log size(threat), size(kept)
)"},
                {"imp", R"(
inputs: {foe: agent<boss>}
enter: send hit to foe; log 'sees', size(foe.threat)
)"}};
    const Agent boss = stage.spawn("boss");
    const Agent first = stage.spawn("imp", {{"foe", boss}});
    stage.spawn("imp", {{"foe", boss}});
    EXPECT_EQ(stage.tick(), "sees 0; sees 0; 2 2");
    *stage["imp"].despawn(first);
    stage.spawn("imp", {{"foe", boss}});
    EXPECT_EQ(stage.tick(), "sees 1; 2 3");
}

TEST(Lists, OfAnotherAgentAreAsTheTickBegan) {
    Stage stage{{"scribe", R"(
inputs: {other: agent<scribe>}
vars: {xs: {type: "list<int, 8>", default: [1]}}
update: append(xs, 2); log size(other.xs), sum(other.xs), other.xs[0]
)"}};
    const Agent first = stage.spawn("scribe");
    stage.spawn("scribe", {{"other", first}});
    EXPECT_EQ(stage.tick(), "1 1 1; 1 1 1");
    EXPECT_EQ(stage.tick(), "1 1 1; 2 3 1");
}

TEST(Lists, CanBeGivenToASpawnAndToASubtree) {
    Stage stage{{"nest", R"(
vars: {way: {type: "list<int, 2>", default: [3, 4]}}
trees:
  tell:
    params: {steps: {type: "list<int, 4>", default: [9]}}
    tree: {do: log sum(steps)}
enter: spawn chick(way = way, size = 2); spawn chick
tree: {sequence: [{subtree: tell}, {subtree: tell, with: {steps: way}}]}
)"},
                {"chick", R"(
params: {size: 1, way: {type: "list<int, 4>", default: [1]}}
vars: {left: {type: "list<int, 4>", initial: way}}
enter: log size, sum(left)
)"}};
    stage["chick"];
    stage.spawn("nest");
    EXPECT_EQ(stage.tick(), "2 7; 1 1; 9; 7");
}

TEST(CollectionErrors, AreLocated) {
    const std::string data =
        "params: {ps: \"list<int, 2>\"}\nvars: {x: 0, xs: \"list<int, 2>\", fs: \"list<float, 2>\", "
        "m: \"map<symbol, int, 2>\", w: agent<test>}\nupdate: |\n  ";
    expect_in_file({
        {data + "x = @x[0]", "'[' needs a list or a map, but this is a float"},
        {data + "x = xs[@x]", "an index of 'xs' needs an int"},
        {data + "x = xs[@2]", "the indexes of 'xs' are from 0 to at most 1"},
        {data + "x = m[@1]", "a key of 'm' needs a symbol"},
        {data + "x = @xs", "'x' needs a float, but this is a list<int>"},
        {data + "xs = @fs", "'xs' needs a list<int>, but this is a list<float>"},
        {data + "x = xs.@length", "it has a size(xs)"},
        {data + "append(@ps, 1)", "'ps' is a param"},
        {data + "@ps[0] = 1", "'ps' is a param"},
        {data + "clear(@w.xs)", "another agent's 'xs' can only be read"},
        {data + "@append(m, 1)", "to add to a map, write m[key] = item"},
        {data + "x = @clear(xs)", "'clear' is a statement"},
        {data + "@size(xs)", "the result of 'size' is not used"},
        {data + "@apend(xs, 1)", "did you mean 'append'?"},
        {data + "if xs @== xs { x = 1 }", "'==' does not work on a list<int>"},
        {data + "if 1 @in xs { x = 1 }", "write contains(xs, x)"},
        {data + "xs = @[1, 2]", "a list is declared as data"},
        {data + "log @xs", "log each in a 'for'"},
        {"vars: {@m: \"map<float, int, 2>\"}", "a key of a map must be an int"},
        {"vars: {@v: {type: \"list<vec2, 2>\", when_full: drop_least}}", "'drop_least' compares floats"},
        {"events: {told: {@way: \"list<int, 2>\"}}", "a field cannot be a list or a map"},
        {"host: {@walk: {action: [\"list<int, 2>\"]}}", "cannot take a list or a map"},
    });
}

}  // namespace
}  // namespace formic::testing
