// Fuzzy systems, networks and tuned values as a behaviour's code meets them.
#include <cmath>
#include <string>

#include <gmock/gmock.h>

#include "language/marked_errors.hpp"
#include "loader/library.hpp"
#include "neural/weights.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

// Below 5 no rule fires.
std::string dimmer(const std::string& options) {
    return R"(
fuzzy:
  dim:
    inputs:
      x: {range: [0, 10], terms: {high: ramp 5 10}}
    outputs:
      y: {range: [0, 8], terms: {top: constant 7})" +
           options + R"(}
    rules: [if x is high then y is top]
)";
}

const std::string four_outputs = R"(
networks:
  split:
    inputs: 1
    layers: [{dense: 4, weights: [[1], [2], [3], [4]], biases: [0, 0, 0, 0]}]
    outputs: [one: float, pair: vec2, four: float]
)";

TEST(Degrees, AndOrAndNotAreMinMaxAndComplement) {
    Solo solo(R"(
inputs: {a: 0.25, b: 0.5}
vars: {both: 0, either: 0, other: 0, up: 0, down: 0, peak: 0, flat: 0, nowhere: 1}
update: |
  both = a and b
  either = a or b
  other = not a
  up = ramp(3, 2, 6)
  down = ramp(3, 6, 2)
  peak = triangle(1, 1, 1, 2)
  flat = trapezoid(5, 0, 1, 4, 6)
  nowhere = trapezoid(sqrt(-a), 0, 1, 4, 6) or ramp(sqrt(-a), 0, 1)
)");
    solo.tick();
    const auto names = {"both", "either", "other", "up", "down", "peak", "flat", "nowhere"};
    std::vector<float> values;
    for (const char* name : names) values.push_back(solo.get(name));
    EXPECT_THAT(values, ::testing::ElementsAre(0.25, 0.5, 0.75, 0.25, 0.75, 1, 0.5, 0));
}

TEST(FuzzyCall, GivesTheDefaultOrTheMiddleWhereNoRuleFires) {
    for (const auto& [options, expected] : {std::pair("", 4.0F), std::pair(", default: 1", 1.0F)}) {
        Solo solo(dimmer(options) + "inputs: {x: 0}\nvars: {y: 0}\nupdate: y = dim(x)");
        for (const float x : {2.0F, std::nanf("")}) {
            solo.set("x", x);
            solo.tick();
            EXPECT_EQ(solo.get("y"), expected) << x;
        }
        solo.set("x", 8);
        solo.tick();
        EXPECT_FLOAT_EQ(solo.get("y"), 7);
    }
}

TEST(FuzzyCall, EachAgentKeepsItsOwnPreviousValueThroughASave) {
    const Program behavior =
        program(dimmer(", lock_previous: true") + "inputs: {x: 0}\nvars: {y: 0}\nupdate: y = dim(x).y");
    World world;
    Population& lamps = *world.add(behavior);
    const Agent lit = *lamps.spawn({{"x", 10}});
    const Agent dark = *lamps.spawn();
    *world.tick(1);
    *lamps.set(lit, "x", 0);
    ASSERT_TRUE(world.load_bytes(*world.save_bytes()));
    *world.tick(1);
    EXPECT_EQ(*lamps.get(lit, "y"), Value(7.0F));
    EXPECT_EQ(*lamps.get(dark, "y"), Value(4.0F));
}

TEST(NetworkCall, NamedOutputsComeFromACallOrALet) {
    Solo solo(four_outputs + R"(
vars: {a: 0, b: vec2, c: 0}
update: |
  let r = split(2)
  if r.one > 1 { a = r.four }
  b = r.pair
  c = split(true).pair.y
)");
    solo.tick();
    EXPECT_EQ(solo.get("a"), 8);
    EXPECT_EQ(solo.get<Vec2>("b"), (Vec2{4, 6}));
    EXPECT_EQ(solo.get("c"), 3);
}

TEST(Calculations, WrongCallsAreNamedWithTheirPlace) {
    const std::string top = dimmer("") + four_outputs + "vars: {v: 0}\nupdate: ";
    expect_in_file({
        {top + "v = @dim(1, 2)", "'dim' takes 1 number (x), but these come to 2"},
        {top + "v = dim(@self)", "needs a number, a bool or a vector"},
        {top + "v = @din(1)", "did you mean 'dim'?"},
        {top + "v = @dim", "'dim' is a function"},
        {top + "v = @split(1)", "'split' has 3 outputs; pick one"},
        {top + "v = split(1).@fuor", "did you mean 'four'?"},
        {top + "let r = split(1); v = @r", "'r' has several outputs"},
        {top + "let r = split(1); v = r.@ones", "did you mean 'r.one'?"},
        {"networks: {@n: {inputs: 1, layers: [dense: 4]}}", "'n' has 4 outputs; name them"},
        {"vars: {n: 0}\nnetworks: {@n: {inputs: 1, layers: [dense: 1]}}", "already declared as a var"},
        {"networks: {n: {inputs: 1, layers: [dense: 1], outputs: {@k: int}}}",
         "only an 'argmax' gives an int"},
        {"networks: {n: @policy.onnx}", "formic convert"},
        {"fuzzy: {f: @missing.fll}", "there is no file 'missing.fll'"},
    });
}

TEST(Calculations, TheBuilderTakesThemAsYaml) {
    Builder builder("built");
    builder.var("y", 0.0F).network("twice", "{inputs: 1, layers: [{dense: 1, weights: [[2]], biases: [0]}]}");
    builder.root().enter("y = twice(3)");
    World world;
    Population& built = *world.add(*builder.build());
    EXPECT_EQ(*built.get(*built.spawn(), "y"), Value(6.0F));
}

class Tuned : public ::testing::Test {
protected:
    Result<Program> load_with(const std::string& values) {
        const std::string base =
            "behavior: lamp\nparams: {gain: {default: 1, min: 0, max: 5}}\nvars: {y: 0}\nenter: y = gain * "
            "dim(9)" +
            dimmer("");
        const std::array<SourceText, 2> others{{{"lamp.yaml", base}, {"best/values.yaml", values}}};
        return load_text({"better.yaml", "use: lamp.yaml\ntuned: best/values.yaml"}, others);
    }
};

TEST_F(Tuned, ValuesReplaceThoseOfAUsedFile) {
    World world;
    Population& lamps =
        *world.add(*load_with("format: 1\ntuned_for: lamp\nparams: {gain: 3}\nfuzzy: {dim: {y: {top: 2}}}"));
    EXPECT_FLOAT_EQ(lamps.get(*lamps.spawn(), "y")->as<float>().value(), 6);
}

TEST_F(Tuned, ValuesAreNotTakenForABehaviour) {
    EXPECT_THAT(
        load_text({"lamp.tuned.yaml", "format: 1\ntuned_for: lamp\nparams: {gain: 3}"}).error().message(),
        ::testing::HasSubstr("holds tuned values, not a behaviour"));
}

TEST_F(Tuned, WeightsOfOtherLayersAreRefused) {
    const auto load_onto = [](const std::string& layers) {
        const formats::Draft start =
            loader::read_draft(SourceText{"n.yaml", "networks: {n: {inputs: 1, layers: [dense: 2, tanh]}}"});
        const std::string weights = neural::write_weights(*start.model->networks[0].network);
        const std::array<SourceText, 2> others{
            {{"v.yaml", "networks: {n: n.weights}"}, {"n.weights", weights}}};
        return load_text({"n.yaml", "tuned: v.yaml\nnetworks: {n: {inputs: 1, layers: " + layers + "}}"},
                         others);
    };
    EXPECT_TRUE(load_onto("[dense: 2, tanh]"));
    EXPECT_THAT(load_onto("[dense: 2, relu]").error().message(),
                ::testing::HasSubstr("has other layers now"));
}

TEST_F(Tuned, ValuesThatDoNotFitAreRefused) {
    for (const auto& [values, message] : std::vector<std::pair<std::string, std::string>>{
             {"params: {gian: 3}", "did you mean 'gain'?"},
             {"params: {gain: 9}", "above its max"},
             {"params: {y: 1}", "is not a param"},
             {"fuzzy: {dim: {x: {high: gaussian 1 2}}}", "has another shape now"},
             {"tuned_for: wolf", "these values are for 'wolf'"},
             {"format: 2", "need a newer Formic"}}) {
        const auto loaded = load_with(values);
        ASSERT_FALSE(loaded) << values;
        EXPECT_THAT(loaded.error().message(), ::testing::HasSubstr(message));
    }
}

}  // namespace
}  // namespace formic::testing
