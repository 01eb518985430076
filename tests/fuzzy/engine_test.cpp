// Each expected number is worked out by hand from the definition.
#include <bit>
#include <random>

#include <fmt/core.h>

#include "fuzzy/names.hpp"
#include "fuzzy/systems.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::testing {
namespace {

/// `a is up` has the degree `a`, and likewise `b`.
fuzzy::System two_degrees(const std::string& output, const std::string& rules,
                          const std::string& term = "1") {
    return system_in("test.yaml", fmt::format(R"(f:
  inputs:
    a: {{range: [0, 1], terms: {{up: ramp 0 1, it: "{}"}}}}
    b: {{range: [0, 1], terms: {{up: ramp 0 1}}}}
  outputs: {{y: {{range: [0, 10], {}}}}}
  {}
)",
                                              term, output, rules));
}

constexpr const char* shows_degree =
    "defuzzifier: weighted_sum, default: 0, terms: {one: 1, ten: 10, hundred: 100}";

struct ShapeCase {
    std::string term;
    std::vector<float> places;
    std::vector<float> degrees;
};

const std::vector<ShapeCase> shape_cases{
    {"arc 0 5", {-1, 1, 2, 6}, {0, 0.6, 0.8, 1}},
    {"arc 5 0 0.5", {-1, 4, 6}, {0.5, 0.3, 0}},
    {"semi_ellipse 10 0", {-1, 1, 5, 8, 11}, {0, 0.6, 1, 0.8, 0}},
    {"clipped_sigmoid_difference 2 1 10 4", {2, 5}, {0.5, 0}},
    {"trapezoid -2 b 2 4", {-1, 1, 3.5}, {0.5, 1, 0.25}},
    {"bell 2 4 3", {2, 6, -6}, {1, 0.5, 1.0 / 65}},
    {"binary 2 inf", {1, 2, 3}, {0, 1, 1}},
    {"binary 2 -inf", {1, 2, 3}, {1, 1, 0}},
    {"concave 2 4", {2, -2, 5}, {0.5, 0.25, 1}},
    {"concave 4 2", {4, 8, 1}, {0.5, 0.25, 1}},
    {"cosine 2 4", {2, 3, 4.5}, {1, 0.5, 0}},
    {"discrete 0 0.2 2 1 2 0.5 4 0.1", {-1, 1, 2, 3, 5}, {0.2, 0.6, 1, 0.3, 0.1}},
    {"function (x - b)^2 / 16", {2, 4}, {0.25, 1}},
    {"gaussian 2 3", {2, 5}, {1, 0.606531}},
    {"gaussian_product 2 1 4 2", {1, 3, 8}, {0.606531, 1, 0.135335}},
    {"pi_shape 0 4 6 8", {1, 5, 7}, {0.125, 1, 0.5}},
    {"ramp 4 0", {-1, 1, 5}, {1, 0.75, 0}},
    {"rectangle 100.1 200.3", {100, 100.1, 200.3, 201}, {0, 1, 1, 0}},
    {"sigmoid 2 -1", {2, 3}, {0.5, 0.268941}},
    {"sigmoid_difference 2 1 1 4", {3}, {0.462117}},
    {"sigmoid_product 2 1 -1 4", {3}, {0.534447}},
    {"spike 2 10", {2, 1}, {1, 0.367879}},
    {"s_shape 0 4", {-1, 1, 3, 5}, {0, 0.125, 0.875, 1}},
    {"trapezoid 0 2 4 inf", {1, 3, 1000}, {0.5, 1, 1}},
    {"triangle 0 0 4 0.5", {-1, 0, 1, 4}, {0, 0.5, 0.375, 0}},
    {"z_shape 0 4", {-1, 1, 5}, {1, 0.875, 0}},
};

TEST(FuzzyEngine, ShapesGiveTheirDegrees) {
    for (const auto& [term, places, degrees] : shape_cases) {
        std::vector<float> rows;
        for (const float place : places) rows.insert(rows.end(), {place, 0});
        EXPECT_THAT(results_of(two_degrees(shows_degree, "rules: if a is it then y is one", term), rows),
                    are_near(degrees))
            << term;
    }
}

TEST(FuzzyEngine, NormsJoinDegrees) {
    const std::vector<std::pair<std::string, std::vector<float>>> cases{
        {"minimum", {0.5, 0.25}},
        {"algebraic_product", {0.375, 0.125}},
        {"bounded_difference", {0.25, 0}},
        {"drastic_product", {0, 0}},
        {"einstein_product", {1.0 / 3, 1.0 / 11}},
        {"hamacher_product", {3.0 / 7, 0.2}},
        {"nilpotent_minimum", {0.5, 0}},
        {"maximum", {0.75, 0.5}},
        {"algebraic_sum", {0.875, 0.625}},
        {"bounded_sum", {1, 0.75}},
        {"drastic_sum", {1, 1}},
        {"einstein_sum", {10.0 / 11, 2.0 / 3}},
        {"hamacher_sum", {0.8, 4.0 / 7}},
        {"nilpotent_maximum", {1, 0.5}},
        {"normalized_sum", {1, 0.75}},
        {"unbounded_sum", {1.25, 0.75}},
    };
    for (const auto& [norm, degrees] : cases) {
        const bool is_and = fuzzy::keyword_among<fuzzy::Norm>(fuzzy::norm_names, norm) < fuzzy::Norm::Maximum;
        const std::string rules =
            fmt::format("{}: {}\n  rules: if a is up {} b is up then y is one",
                        is_and ? "conjunction" : "disjunction", norm, is_and ? "and" : "or");
        EXPECT_THAT(results_of(two_degrees(shows_degree, rules), {0.5, 0.75, 0.5, 0.25}), are_near(degrees))
            << norm;
    }
}

TEST(FuzzyEngine, RulesHaveHedgesBracketsAndWeights) {
    const std::vector<std::pair<std::string, float>> cases{
        {"a is not very up then y is one", 0.9375},
        {"a is very not up then y is one", 0.5625},
        {"a is somewhat up then y is one", 0.5},
        {"a is extremely up then y is one", 0.125},
        {"a is seldom up then y is one", 0.353553},
        {"a is any then y is one with 0.3", 0.3},
        {"b is up or a is up and a is up then y is one", 0.5},
        {"(b is up or a is up) and a is up then y is one", 0.25},
        {"NOT (A IS Up OR a is not up) THEN y is one", 0.25},
        {"b is up then y is very one and y is ten", 2.75},
    };
    for (const auto& [rule, result] : cases)
        EXPECT_THAT(results_of(two_degrees(shows_degree, "rules: if " + rule), {0.25, 0.5}),
                    are_near({result}))
            << rule;
}

TEST(FuzzyEngine, ActivationChoosesTheRulesThatFire) {
    const std::vector<std::pair<std::string, float>> cases{
        {"general", 53.25},        {"first 1 0.3", 3},
        {"first 2 0", 3.25},       {"last 2 0", 53},
        {"highest 1", 50},         {"lowest 2", 3.25},
        {"highest 9", 53.25},      {"proportional", 53.25 / 1.05},
        {"threshold < 0.3", 0.25}, {"threshold <= 0.3", 3.25},
        {"threshold == 0.3", 3},   {"threshold != 0.3", 50.25},
        {"threshold >= 0.3", 53},  {"threshold > 0.3", 50},
    };
    const std::string rules =
        "\n  rules: [if a is up then y is one, if a is any then y is ten with 0.3, if b is up then y is "
        "hundred]";
    for (const auto& [activation, result] : cases) {
        const std::string block = fmt::format("activation: {}{}", activation, rules);
        EXPECT_THAT(results_of(two_degrees(shows_degree, block), {0.25, 0.5}), are_near({result}))
            << activation;
    }
}

TEST(FuzzyEngine, DefuzzifiersPickAPlace) {
    // At 0.5, 1.5 and so on, the curve is 0.25 0.25 0 0 0.5 0.5 0.5 0 0 0.5.
    const std::vector<std::pair<std::string, float>> cases{
        {"centroid", 5.4},        {"bisector", 6.1},           {"smallest_of_maximum", 4.5},
        {"mean_of_maximum", 5.5}, {"largest_of_maximum", 9.5},
    };
    for (const auto& [method, result] : cases) {
        const auto system = two_degrees(
            fmt::format(
                "defuzzifier: {} 10, terms: {{low: rectangle 0 2, mid: rectangle 4 7, top: rectangle 9 10}}",
                method),
            "rules: [if a is up then y is low, if b is up then y is mid and y is top]");
        EXPECT_THAT(results_of(system, {0.25, 0.5, 0, 0}), are_near({result, NAN})) << method;
    }
}

TEST(FuzzyEngine, ARuleThatDoesNotFireLeavesTheCurveAlone) {
    for (const char* const formula : {"sqrt(x - 3)", "x - 5", "1 / (x - 0.5)"}) {
        for (const char* const implication : {"minimum", "algebraic_product", "bounded_difference"}) {
            const auto system = two_degrees(
                fmt::format("defuzzifier: centroid 10, aggregation: algebraic_sum, terms: {{box: rectangle 0 "
                            "4, odd: function {}}}",
                            formula),
                fmt::format("implication: {}\n  rules: [if a is up then y is box, if b is up then y is odd]",
                            implication));
            EXPECT_THAT(results_of(system, {0.5, 0}), are_near({2})) << formula << ' ' << implication;
        }
    }
}

TEST(FuzzyEngine, WeightedOutputsTakeAValueFromEachTerm) {
    const std::vector<std::pair<std::string, float>> cases{
        {"linear 8 2 1", 3},
        {"function max(a, b) * -2^2 + 7 % 4", 1},
        {"function floor(3^2) + floor(log10(1000))", 12},
        {"ramp 8 0", 7},
        {"s_shape 0 4", 1},
        {"sigmoid 5 1", 3.05409},
    };
    for (const auto& [term, result] : cases) {
        const auto system =
            two_degrees(fmt::format("defuzzifier: weighted_average, terms: {{t: '{}'}}", term),
                        "rules: if a is up then y is t");
        EXPECT_THAT(results_of(system, {0.125, 0.5}), are_near({result})) << term;
    }
}

TEST(FuzzyEngine, ATsukamotoTermGivesThePlaceThatHasTheDegree) {
    for (const std::string term :
         {"arc 1 9", "arc 9 1 0.99", "concave 5 9", "concave 5 1 0.99", "ramp 2 6 0.99", "ramp 6 2",
          "s_shape 0 10", "s_shape 2 4 0.99", "z_shape 0 10", "z_shape 2 4 0.99", "sigmoid 5 2 0.99",
          "sigmoid 5 -2", "discrete 0 0 1 0 2 0.5 6 1 8 1", "discrete 0 1 2 1 3 0.4 9 0",
          "trapezoid 1 5 inf inf", "triangle 0 0 8"}) {
        const auto backwards =
            two_degrees(fmt::format("defuzzifier: weighted_average, terms: {{t: {}}}", term),
                        "rules: if a is up then y is t");
        const auto forwards = two_degrees(shows_degree, "rules: if a is it then y is one", term);
        for (const float degree : {0.02F, 0.3F, 0.5F, 0.75F, 0.98F}) {
            const float place = results_of(backwards, {degree, 0}).at(0);
            EXPECT_THAT(results_of(forwards, {place, 0}), are_near({degree})) << term;
        }
    }
}

TEST(FuzzyEngine, ADegreeAboveATsukamotoTermGivesItsTop) {
    for (const char* const term : {"arc 1 6 0.5", "concave 5 6 0.5", "ramp 9 6 0.5", "s_shape 0 6 0.5",
                                   "z_shape 6 9 0.5", "discrete 0 0 6 0.5 9 0.5", "binary 6 inf"}) {
        const auto system = two_degrees(fmt::format("defuzzifier: weighted_average, terms: {{t: {}}}", term),
                                        "rules: if a is up then y is t");
        EXPECT_THAT(results_of(system, {1, 0}), are_near({6})) << term;
    }
}

TEST(FuzzyEngine, LaterRulesAndFormulasReadOutputs) {
    const auto system = system_in("test.yaml", R"(f:
  inputs: {a: {range: [0, 1], terms: {up: ramp 0 1}}}
  outputs:
    y: {range: [0, 9], terms: {four: 4}}
    z: {range: [0, 9], defuzzifier: weighted_sum, terms: {twice: function 2 * y}}
  rules: [if y is four then z is twice, if a is up then y is four, if y is very four then z is twice])");
    EXPECT_THAT(results_of(system, {0.5}), are_near({4, 2}));
}

TEST(FuzzyEngine, OptionsDecideWhatComesOutWhenNoRuleFires) {
    const std::string rule = "rules: if a is up then y is big";
    EXPECT_THAT(results_of(two_degrees("terms: {big: 20}", rule), {1, 0, 0, 0, NAN, 0}),
                are_near({20, NAN, NAN}));
    EXPECT_THAT(results_of(two_degrees("terms: {big: 20}, enabled: false, default: 1", rule), {1, 0}),
                are_near({NAN}));
    EXPECT_THAT(
        results_of(two_degrees("terms: {big: 20}, lock_range: true, default: -1", rule), {1, 0, 0, 0}),
        are_near({10, 0}));
    EXPECT_THAT(results_of(two_degrees("terms: {big: 20}, default: 3", "enabled: false\n  " + rule), {1, 0}),
                are_near({3}));
    // The previous value comes last, both in and out.
    EXPECT_THAT(results_of(two_degrees("terms: {big: 20}, lock_previous: true, default: 3", rule),
                           {0, 0, NAN, 0, 0, 7, 1, 0, 7}),
                are_near({3, 3, 7, 7, 20, 20}));
}

TEST(FuzzyEngine, EveryTargetAndEveryPlaceInABatchGivesTheSameBits) {
    std::mt19937 dice(1);
    std::vector<float> rows{NAN, 0.5, INFINITY, NAN};
    while (rows.size() < 600) rows.push_back(static_cast<float>(dice() % 7000) / 1000 - 1);
    const auto bits_of = [](const std::vector<float>& values) {
        std::vector<std::uint32_t> bits(values.size());
        std::ranges::transform(values, bits.begin(),
                               [](float value) { return std::bit_cast<std::uint32_t>(value); });
        return bits;
    };
    for (std::size_t i = 0; i < 2 * shape_cases.size(); ++i) {
        const std::string output =
            fmt::format("defuzzifier: {}, aggregation: {}, terms: {{p: sigmoid 3 2, q: z_shape 1 8}}",
                        fuzzy::defuzzifier_names[1 + i % 8], fuzzy::norm_names[8 + i % 9]);
        const std::string block = fmt::format(
            "conjunction: {0}\n  implication: {0}\n  rules: [if a is it and b is up then y is p, "
            "if a is seldom it or b is not up then y is q]",
            fuzzy::norm_names[1 + i % 7]);
        auto system = two_degrees(output, block, shape_cases[i / 2].term);
        if (i / 8 % 3 != 1)
            system.dialect = i / 8 % 3 == 0 ? fuzzy::Dialect::JFuzzyLogic : fuzzy::Dialect::Fuzzylite8;
        if (shape_cases[i / 2].term.starts_with("function")) system.dialect = fuzzy::Dialect::Formic;
        const std::vector<std::uint32_t> expected = bits_of(results_of(system, rows));
        for (const std::int64_t target : runtime::vector_targets()) {
            EXPECT_EQ(bits_of(results_of(system, rows, target)), expected)
                << output << runtime::vector_target_name(target);
            EXPECT_EQ(bits_of(results_of(system, {rows.end() - 2, rows.end()}, target)).at(0),
                      expected.back());
        }
    }
}

TEST(FuzzyEngine, MovedPositionsGoBackIntoOrder) {
    using fuzzy::Shape;
    const auto ordered = [](Shape shape, std::vector<double> original, std::vector<double> moved) {
        fuzzy::Term term{{}, shape, std::move(moved)};
        order_positions(term, {{}, shape, std::move(original)});
        return term.parameters;
    };
    using Numbers = std::vector<double>;
    EXPECT_EQ(ordered(Shape::Trapezoid, {0, 1, 2, INFINITY}, {3, 1, 2, INFINITY}),
              (Numbers{1, 2, 3, INFINITY}));
    EXPECT_EQ(ordered(Shape::Ramp, {4, 0}, {1, 2}), (Numbers{2, 1}));
    EXPECT_EQ(ordered(Shape::Discrete, {0, 1, 2, 0}, {3, 1, 2, 0}), (Numbers{2, 1, 3, 0}));
    EXPECT_THAT(fuzzy::positions({{}, Shape::SigmoidProduct, {1, 2, 3, 4}}), ::testing::ElementsAre(0, 3));
    EXPECT_THAT(fuzzy::positions({{}, Shape::Linear, {1, 2}}), ::testing::IsEmpty());
}

}  // namespace
}  // namespace formic::testing
