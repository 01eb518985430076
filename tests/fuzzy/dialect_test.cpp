// Where jFuzzyLogic and the versions of fuzzylite differ. Each expected number is worked out from that tool's
// definition.
#include <fmt/core.h>

#include "fuzzy/systems.hpp"

namespace formic::testing {
namespace {

using fuzzy::Dialect;

/// `a IS up` has the degree `a`, and likewise `b`.
std::string fcl_with(const std::string& output, const std::string& rules,
                     const std::string& term = "(0, 0)") {
    return fmt::format(R"(FUNCTION_BLOCK f
VAR_INPUT a : REAL; b : REAL; END_VAR
VAR_OUTPUT y : REAL; END_VAR
FUZZIFY a TERM up := (0, 0) (1, 1); TERM all := (0, 1); TERM it := {}; END_FUZZIFY
FUZZIFY b TERM up := (0, 0) (1, 1); END_FUZZIFY
DEFUZZIFY y {} END_DEFUZZIFY
RULEBLOCK r {} END_RULEBLOCK
END_FUNCTION_BLOCK
)",
                       term, output, rules);
}

/// The system must give the same once it is written as YAML.
std::vector<float> fcl_results(const std::string& text, const std::vector<float>& rows) {
    const fuzzy::System system = system_in("f.fcl", text);
    std::vector<float> results = results_of(system, rows);
    EXPECT_THAT(results_of(system_in("f.yaml", yaml_of(system)), rows), are_near(results, 0)) << text;
    return results;
}

const std::string singletons = "TERM one := 1; TERM zero := 0; METHOD : COGS; DEFAULT := -1;";
const std::string humps = "TERM l := TRIAN 0 2 4; TERM r := TRIAN 6 8 10; DEFAULT := -1; ";
const std::string a_left_b_right = "RULE 1 : IF a IS up THEN y IS l; RULE 2 : IF b IS up THEN y IS r;";

/// With `singletons`, the result is the condition's degree.
std::string rules_for(const std::string& condition) {
    return fmt::format("RULE 1 : IF {0} THEN y IS one; RULE 2 : IF NOT ({0}) THEN y IS zero;", condition);
}

TEST(JFuzzyLogic, TermsGiveTheirDegrees) {
    struct Case {
        std::string term;
        std::vector<float> rows;
        std::vector<float> degrees;
    };
    for (const auto& [term, rows, degrees] : std::vector<Case>{
             {"COSINE 2 5", {5, 0, 6, 0, 7, 0, 2, 0}, {1, 0.5, 0, 0}},
             {"DSIGM 1 2 10 4", {2, 0, 5, 0}, {0.5, 0}},
             {"GAUSS 2 3", {5, 0}, {0.606531}},
             {"GAUSS2 2 1 4 2", {1, 0, 3, 0, 8, 0}, {0.606531, 1, 0.135335}},
             {"GBELL 4 3 2", {2, 0, 6, 0, -6, 0}, {1, 0.5, 1.0 / 65}},
             {"SIGM -1 2", {3, 0}, {0.268941}},
             {"TRIAN -0.4 0 0", {0, 0, 1e-7, 0, -0.1, 0}, {1, 0, 0.75}},
             {"TRAPE 0 2 4 8", {1, 0, 7, 0}, {0.5, 0.25}},
             {"(0, 0) (2, 1) (2, 0.5)", {2, 0, 3, 0}, {1, 0.5}},
             {"0.1", {0.1, 0, 0.2, 0}, {1, 0}},
             {"FUNCTION b + 1", {3, 2, 3, 3}, {1, 0}},
             {"b", {3, 3, 3, 2}, {1, 0}},
             {"TRIAN 0 b 8", {1, 4, 5, 2, 0, 0, 8, 8}, {0.25, 0.5, 1, 1}},
             {"(0, 1) (b, 0) (8, b)", {1, 4, 4.25, 0.5, -1, 4}, {0.75, 0.25, 1}},
             {"GAUSS b 3", {5, 2}, {0.606531}},
             {"COSINE b 5", {6, 2}, {0.5}},
         }) {
        EXPECT_THAT(fcl_results(fcl_with(singletons, rules_for("a IS it"), term), rows), are_near(degrees))
            << term;
    }
}

TEST(JFuzzyLogic, AnyDegreeAboveZeroFires) {
    const std::string rule = "RULE 1 : IF a IS it THEN y IS one;";
    EXPECT_THAT(fcl_results(fcl_with(singletons, rule, "GAUSS 0 1"), {5.5, 0, 35, 0, 50, 0}),
                are_near({1, 1, -1}));
    EXPECT_THAT(fcl_results(fcl_with(singletons, rule, "(0, 1) (49, 0)"), {49, 0}), are_near({-1}));
    EXPECT_THAT(fcl_results(fcl_with(singletons, rule, "COSINE 2 5"), {7, 0}), are_near({-1}));
    EXPECT_THAT(
        fcl_results(fcl_with(singletons, "AND : HAMACHER; RULE 1 : IF a IS up AND b IS up THEN y IS one;"),
                    {1e-8, 1e-8}),
        are_near({1}));
}

TEST(JFuzzyLogic, FormulasHaveItsFunctionsAndPrecedence) {
    for (const auto& [formula, value] :
         std::vector<std::pair<std::string, float>>{{"log(a)", 2},
                                                    {"LN(EXP(b))", 3},
                                                    {"2 ^ b ^ 2", 64},
                                                    {"2 * 7 % 4", 6},
                                                    {"-2 ^ 2", 4},
                                                    {"b ^ 2 % 3", 0},
                                                    {"ABS(b - a) * Cos(0) + SIN(0) + TAN(0)", 97},
                                                    {"ln(-1)", -1}}) {
        const std::string output = "TERM t := FUNCTION " + formula + "; METHOD : COGF; DEFAULT := -1;";
        EXPECT_THAT(fcl_results(fcl_with(output, "RULE 1 : IF a IS all THEN y IS t;"), {100, 3}),
                    are_near({value}))
            << formula;
    }
}

TEST(JFuzzyLogic, OperatorsGoFromLeftToRightAndComeInPairs) {
    const auto degree = [](const std::string& operators, const std::string& condition) {
        return fcl_results(fcl_with(singletons, operators + rules_for(condition)), {0.25, 0.5});
    };
    EXPECT_THAT(degree("", "b IS up OR a IS up AND a IS up"), are_near({0.25}));
    EXPECT_THAT(degree("AND : PROD;", "a IS up OR b IS up"), are_near({0.625}));
    EXPECT_THAT(degree("AND : PROD; OR : MAX;", "a IS up AND b IS up"), are_near({0.25}));
    EXPECT_THAT(degree("AND : HAMACHER;", "a IS up OR b IS up"), are_near({2.0 / 3}));
    EXPECT_THAT(degree("OR : EINSTEIN;", "a IS up AND b IS up"), are_near({0.2}));
    EXPECT_THAT(degree("", "y IS zero OR a IS up"), are_near({0.25}));  // Rules see `y` at its default.
}

TEST(JFuzzyLogic, AccumulationJoinsSingletonsAtOnePlace) {
    const std::string output =
        "TERM p := 10; TERM q := FUNCTION 20 * b; TERM zero := 0; METHOD : COGS; DEFAULT := 0;";
    const std::string rules =
        "RULE 1 : IF a IS up THEN y IS p; RULE 2 : IF b IS up THEN y IS q; RULE 3 : IF a IS all THEN y IS "
        "zero WITH 3;";
    for (const auto& [accumulation, weight] :
         std::vector<std::pair<std::string, float>>{{"", 1.25},
                                                    {"ACCU : MAX;", 0.75},
                                                    {"ACCU : BSUM;", 1},
                                                    {"ACCU : NSUM;", 1},
                                                    {"ACCU : PROBOR;", 0.875}}) {
        EXPECT_THAT(fcl_results(fcl_with(output, accumulation + rules), {0.75, 0.5, 0.75, 0.25}),
                    are_near({10 * weight / (weight + 1), 4.375}))
            << accumulation;
    }
}

TEST(JFuzzyLogic, ABoundedSumLimitsEvenOneRule) {
    const std::string rules =
        "ACT : PROD; ACCU : BSUM; RULE 1 : IF a IS up THEN y IS one WITH 3; RULE 2 : IF a IS up THEN y IS "
        "zero;";
    EXPECT_THAT(fcl_results(fcl_with(singletons, rules), {1, 0}), are_near({0.5}));
}

TEST(JFuzzyLogic, MethodsLookAtAThousandPoints) {
    for (const auto& [method, values] :
         std::vector<std::pair<std::string, std::vector<float>>>{{"", {5, 8, -1}},
                                                                 {"METHOD : LM;", {1.01, 8, -1}},
                                                                 {"METHOD : MM;", {5, 8, -1}},
                                                                 {"METHOD : RM;", {8.99, 8, -1}}}) {
        EXPECT_THAT(fcl_results(fcl_with(humps + method, a_left_b_right), {0.502, 0.502, 0, 1, 0, 0}),
                    are_near(values, 1e-4))
            << method;
    }
    EXPECT_THAT(fcl_results(fcl_with(humps + "METHOD : COA;", a_left_b_right), {0, 1}), are_near({8}, 0.011));
    // A rise and a fall that cross halfway are equally high there.
    EXPECT_THAT(fcl_results(fcl_with(humps + "METHOD : MM;", replaced(a_left_b_right, "a IS up", "a IS it"),
                                     "(0, 1) (98, 0)"),
                            {49, 0.5}),
                are_near({5}, 0.011));
    // No point is under the term.
    EXPECT_THAT(fcl_results(fcl_with(humps + "RANGE := (5 .. 10);", a_left_b_right), {1, 0}), are_near({-1}));
}

TEST(JFuzzyLogic, AnOutputWithoutARangeSpansItsTerms) {
    for (const auto& [term, ends] :
         std::vector<std::pair<std::string, std::vector<float>>>{{"GAUSS2 2 1 3 5", {-2, 23}},
                                                                 {"GBELL 2 0.5 1", {-1997, 1999}},
                                                                 {"DSIGM 1 2 0.5 4", {-14, 22}},
                                                                 {"COSINE 2 5", {3, 7}},
                                                                 {"(3, 1) (3, 1)", {3, 3}}}) {
        const fuzzy::Output output =
            system_in("f.fcl", fcl_with("TERM t := " + term + ";", "ACCU : MAX;")).outputs.at(0);
        EXPECT_THAT((std::vector<float>{static_cast<float>(output.min), static_cast<float>(output.max)}),
                    are_near(ends))
            << term;
    }
}

TEST(JFuzzyLogic, AnOutputsCurveCanFollowAnInput) {
    const std::string output = "TERM t := TRIAN 0 b 9; RANGE := (0 .. 10); DEFAULT := 0;";
    EXPECT_THAT(fcl_results(fcl_with(output, "RULE 1 : IF a IS up THEN y IS t;"), {1, 3, 1, 6}),
                are_near({4, 5}, 1e-3));
}

TEST(JFuzzyLogic, NoDefaultMeansNoChange) {
    // The previous value comes last, both in and out.
    EXPECT_THAT(fcl_results(fcl_with("TERM one := 1;", "RULE 1 : IF a IS up THEN y IS one;"), {0, 0, 7}),
                are_near({7, 7}));
}

TEST(JFuzzyLogic, FunctionBlocksRunSideBySide) {
    const std::string first = fcl_with(singletons, rules_for("a IS up"));
    const std::string second = R"(FUNCTION_BLOCK g
VAR_INPUT b : REAL; x : REAL; END_VAR VAR_OUTPUT z : REAL; END_VAR
FUZZIFY b TERM up := (0, 0) (1, 1); END_FUZZIFY
DEFUZZIFY z DEFAULT = 0 TERM t := FUNCTION 2 * x + 1; METHOD : COGF; END_DEFUZZIFY
RULEBLOCK RULE 1 : IF b IS up THEN z IS t; END_RULEBLOCK END_FUNCTION_BLOCK)";
    EXPECT_THAT(fcl_results(first + second, {0.25, 0.5, 3}), are_near({0.25, 7}));
    expect_refusal("f.fcl", first + "FUNCTION_BLOCK g VAR_INPUT @b : REAL; END_VAR END_FUNCTION_BLOCK",
                   "an earlier function block has another 'b'");
}

TEST(JFuzzyLogic, WhatHasNoSureMeaningIsRefused) {
    const std::string rule = "RULE 1 : IF a IS up THEN y IS one;";
    expect_refusal("f.fcl", fcl_with(singletons, rule, "TRIAN 0 1 2 @3"), "expected ';'");
    expect_refusal("f.fcl", fcl_with("TERM @one := TRIAN 0 1 2; METHOD : COGS;", rule),
                   "such as the centroid");
    expect_refusal("f.fcl", fcl_with(singletons, rule + " END_RULEBLOCK RULEBLOCK @r " + rule), "would drop");
    expect_refusal("f.fcl", fcl_with(singletons, rule + " END_RULEBLOCK RULEBLOCK @s ACCU : MAX; " + rule),
                   "another ACCU");
    expect_refusal("f.fcl", fcl_with(singletons, "RULE 1 : IF a IS up THEN y IS one WITH @-1;"),
                   "cannot be negative");
}

TEST(FclDialects, AFileShowsItsTool) {
    const std::string rule = "RULE 1 : if a is up then y is one";
    const std::string plain = fcl_with(singletons, rule + ";");
    for (const auto& [text, dialect] : std::vector<std::pair<std::string, Dialect>>{
             {plain, Dialect::JFuzzyLogic},
             {fcl_with(singletons, rule), Dialect::Fuzzylite6},
             {fcl_with(singletons, rule, "5"), Dialect::JFuzzyLogic},
             {fcl_with(singletons + "ACCU : MAX;", rule + ";"), Dialect::Fuzzylite6},
             {fcl_with(singletons + "ACCU : MAX;", rule, "TRIAN 0 1 2"), Dialect::JFuzzyLogic},
             {fcl_with(singletons, rule + ";", "Triangle 0 1 2"), Dialect::Fuzzylite6},
             {"//Code automatically generated with fuzzylite 6.0.\n" + plain, Dialect::Fuzzylite6},
             {"//Code automatically generated with fuzzylite 7.0.0.\n" + plain, Dialect::Fuzzylite8},
             {"(* dialect: fuzzylite 6 *)" + fcl_with(humps, a_left_b_right), Dialect::Fuzzylite6}}) {
        EXPECT_EQ(system_in("f.fcl", text).dialect, dialect) << text;
    }
    EXPECT_EQ(system_in("f.fcl", "FUNCTION_BLOCK my own fan\n" + plain.substr(plain.find('\n'))).name.value,
              "my own fan");
}

TEST(FclDialects, WhereTheToolsWouldDifferAFileMustSay) {
    const std::string rule = "RULE 1 : if a is it then y is one; RULE 2 : if a is not it then y is zero;";
    const std::string cosine = fcl_with(singletons, rule, "Cosine 2 5");
    EXPECT_THAT(fcl_results("// dialect: jFuzzyLogic\n" + cosine, {5, 0}), are_near({1}));
    EXPECT_THAT(fcl_results("// dialect: fuzzylite6\n" + cosine, {2, 0}), are_near({1}));
    expect_refusal("f.fcl", replaced(cosine, "it :=", "@it :="), "add the line '// dialect: jfuzzylogic'");
    expect_refusal("f.fcl", fcl_with(singletons + "TERM t := Function @log(a);", rule), "this formula");
    expect_refusal("f.fcl",
                   fcl_with(singletons, "RULE 1 : @if a is up or b is up and a is it then y is one;"),
                   "without brackets");
    expect_refusal(
        "f.fcl",
        fcl_with(singletons, "AND : PROD; OR : MAX; RULE 1 : @if a is up and b is up then y is one;"),
        "the AND and OR");
    const auto mixed = [&](const std::string& method, const std::string& accumulation) {
        return replaced(fcl_with(humps + method, accumulation + a_left_b_right, "Ramp 0 1"), "y : REAL",
                        "@y : REAL");
    };
    expect_refusal("f.fcl", mixed("METHOD : COG;", ""), "accumulated");
    expect_refusal("f.fcl", mixed("METHOD : MM;", "ACCU : MAX;"), "MM");
    EXPECT_THAT(fcl_results(replaced(mixed("METHOD : COG;", "ACCU : MAX;"), "@", ""), {1, 1}), are_near({5}));
}

/// `a is up` has the degree `a`, and likewise `b`.
std::string fll_with(const std::string& defuzzifier, const std::string& p, const std::string& q) {
    return fmt::format(R"(InputVariable: a
  term: up Ramp 0 1
InputVariable: b
  term: up Ramp 0 1
OutputVariable: y
  range: 0 10
  aggregation: Maximum
  defuzzifier: {}
  default: -1
  lock-previous: false
  term: p {}
  term: q {}
RuleBlock:
  implication: Minimum
  rule: if a is up then y is p
  rule: if a is up then y is p
  rule: if b is up then y is q
)",
                       defuzzifier, p, q);
}

TEST(FllDialects, AFileShowsItsVersion) {
    const auto dialect_of = [](const std::string& text) { return system_in("f.fll", text).dialect; };
    const std::string newer = fll_with("Centroid", "Ramp 0 1", "Ramp 1 0");
    EXPECT_EQ(dialect_of(newer), Dialect::Fuzzylite8);
    EXPECT_EQ(system_in("f.fll", newer).outputs[0].defuzzifier.resolution, 1000U);
    EXPECT_EQ(dialect_of(replaced(newer, "Centroid", "Centroid 100")), Dialect::Fuzzylite6);
    EXPECT_EQ(dialect_of(replaced(newer, "lock-previous: false", "")), Dialect::Fuzzylite6);
    EXPECT_EQ(dialect_of("# dialect: fuzzylite6\n" + newer), Dialect::Fuzzylite6);
    EXPECT_EQ(dialect_of(fll_with("Centroid 100", "Arc 0 1", "Ramp 1 0")), Dialect::Fuzzylite8);
}

TEST(FllDialects, NewerVersionsHaveOtherResults) {
    struct Case {
        std::string text;
        float older;
        float newer;
    };
    for (const auto& [text, older, newer] : std::vector<Case>{
             {fll_with("WeightedAverage", "Constant 3", "Constant 0"), 2, 1.5},
             {fll_with("MeanOfMaximum 10", "Rectangle 0 2", "Rectangle 8 10"), 1, 5},
             {fll_with("Bisector 10", "Rectangle 0 2", "Rectangle 6 8"), 6, 3.5},
             {fll_with("Centroid 10", "Rectangle 11 12", "Rectangle 11 12"), NAN, -1},
             {fll_with("WeightedSum", "Constant 0", "Function 2 * (.-7 % 4 + round(2.5))"), 0, 3},
             {fll_with("WeightedSum", "Constant 0", "Function 2 ** 3 * pi() / .+pi"), 4, 4}}) {
        const auto result = [](const std::string& all) {
            return results_of(system_in("f.fll", all), {0.5, 0.5});
        };
        EXPECT_THAT(result("# dialect: fuzzylite6\n" + text), are_near({older})) << text;
        EXPECT_THAT(result("# dialect: fuzzylite8\n" + text), are_near({newer})) << text;
    }
}

TEST(FllDialects, AnInputCalledXIsNotTakenForTheDegree) {
    const std::string text = "InputVariable: x\n" + fll_with("WeightedSum", "Function @2 * x", "Constant 0");
    expect_refusal("f.fll", text, "takes 'x' here as the rule's degree");
    EXPECT_THAT(results_of(system_in("f.yaml", R"(f:
  inputs: {x: {range: [0, 9], terms: {up: ramp 0 9}}}
  outputs: {y: {range: [0, 9], terms: {line: function 2 * x + 1}}}
  rules: if x is up then y is line)"),
                           {3}),
                are_near({7}));
}

}  // namespace
}  // namespace formic::testing
