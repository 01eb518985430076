#include <regex>

#include "fuzzy/systems.hpp"

namespace formic::testing {
namespace {

const std::string fan_fll = R"(Engine: fan
InputVariable: heat  # In degrees.
  description: what the room is like
  range: 0 40
  lock-range: true
  term: hot Ramp 20 40
OutputVariable: fan
  range: 0 10
  aggregation: Maximum
  defuzzifier: Centroid 10
  term: fast Rectangle 6 10
RuleBlock:
  implication: Minimum
  rule: if heat is hot then fan is fast
)";

const std::string valve_fcl = R"((* A valve,
   as the standard would have it. *)
FUNCTION_BLOCK valve
VAR_INPUT temp, pressure : REAL; END_VAR
VAR_OUTPUT valve : REAL; END_VAR
FUZZIFY temp
    TERM cold := (0, 1) (20, 0);  // It stays at 1 further left.
    TERM hot := trian 0 20 40;
END_FUZZIFY
FUZZIFY pressure TERM exact := 5; TERM high := sigm 2 5; END_FUZZIFY
DEFUZZIFY valve
    TERM shut := 0; TERM open := 100;
    METHOD : COGS;
    DEFAULT := NC;
END_DEFUZZIFY
RULEBLOCK first
    AND : PROD; ACCU : MAX;
    RULE 1 : IF temp IS cold THEN valve IS shut;
    RULE 2 : IF temp IS hot /* or warm */
             AND pressure IS high THEN valve IS open;
    RULE 3 : IF NOT (temp IS cold) AND pressure IS exact THEN valve IS open WITH 0.2;
END_RULEBLOCK
END_FUNCTION_BLOCK
)";

struct Edit {
    std::string old_part;
    std::string new_part;
    std::string message;
};

TEST(FuzzyFiles, FllIsReadAsPeopleSaveIt) {
    const std::string windows = "\xEF\xBB\xBF" + std::regex_replace(fan_fll, std::regex("\n"), " \r\n");
    const std::string russian = std::regex_replace(fan_fll, std::regex("heat"), "жара");
    const std::string older =
        replaced(replaced(fan_fll, "aggregation", "accumulation"), "implication", "activation");
    const std::string pasted = std::regex_replace(fan_fll, std::regex(" "), "\u00A0");
    for (const std::string& text : {fan_fll, windows, russian, older, pasted})
        EXPECT_THAT(results_of(system_in("FAN.FLL", text), {30, 99, 10}), are_near({8, 8, NAN}));
}

TEST(FuzzyFiles, FllErrorsHaveAPlace) {
    const std::string deep = std::string(101, '(') + "@(";
    for (const auto& [old_part, new_part, message] : std::vector<Edit>{
             {"Ramp", "@Rampe", "did you mean 'ramp'?"},
             {"hot Ramp 20 40", "@hot Ramp 20", "needs these numbers: start, end"},
             {"hot Ramp 20 40", "@hot Triangle 3 2 1", "in order"},
             {"hot Ramp 20 40", "@hot Discrete 3 0 2 1", "in order"},
             {"hot Ramp 20 40", "@hot Gaussian 3 0", "a deviation other than 0"},
             {"hot Ramp 20 40", "hot Function 2 * @haet", "did you mean 'heat'?"},
             {"hot Ramp 20 40", "hot Function max(1@)", "expected ','"},
             {"hot Ramp 20 40", "hot Function " + deep, "nests more than 100 deep"},
             {"hot Ramp 20 40", "@hot Ramp 20 fourty", "a number in place of 'fourty'"},
             {"hot Ramp 20 40", "hot Triangle 0 @haet 40", "did you mean 'heat'?"},
             {"hot Ramp 20 40", "@hot Arc 20 20", "two finite ends that differ"},
             {"20 40", "@20,5 40", "write no commas"},
             {"lock-range", "@lock-rnage", "did you mean 'lock_range'?"},
             {"lock-range:", "@lock-range", "no colon"},
             {"heat  # In degrees.", "@heat\n  range: 1 0\n  term: hot Ramp 0 1\nInputVariable: other",
              "from low to high"},
             {"Centroid 10", "Centroid @0", "from 1 to 100000"},
             {"Maximum", "@Minimum", "a kind of 'or'"},
             {"OutputVariable: fan\n  range: 0 10", "OutputVariable: @fan", "needs a finite range"},
             {"fast Rectangle 6 10", "@fast Linear 1 2", "needs a weighted defuzzifier"},
             {"RuleBlock:", "  term: @fast Ramp 0 1\nRuleBlock:", "already a term"},
             {"is hot", "is very @hto", "'heat' has no term 'hto'; did you mean 'hot'?"},
             {"if heat", "if @haet", "did you mean 'heat'?"},
             {"if heat", "if " + deep + "heat", "nests more than 100 deep"},
             {"then fan", "then @heat", "is an input"},
             {"is hot", "is hot @or heat is hot", "needs a disjunction"},
             {"is fast", "is fast with @much", "a weight"},
             {"is fast", "is fast with @-0.5", "a rule's weight cannot be negative"},
             {"hot Ramp 20 40", "@hot Ramp 20 40 -1", "has a negative height"},
             {"is fast", "is fast @or slow", "the end of the rule"},
         }) {
        expect_refusal("fan.fll", replaced(fan_fll, old_part, new_part), message);
    }
    expect_refusal("fan.fll", "@", "at least one input and one output");
    expect_refusal("fan.fis", "@" + fan_fll, "must end in .fll or .fcl");
}

TEST(FuzzyFiles, StandardFclAggregatesTheRulesForASingleton) {
    // At 10 and 5, `shut` has 0.5, and `open` the larger of 0.25 and 0.1. The third input is the previous
    // value.
    EXPECT_THAT(results_of(system_in("valve.fcl", valve_fcl), {10, 5, NAN, -9, 0, NAN, 50, 0, 12}),
                are_near({100.0 / 3, 100.0 / 3, 0, 0, 12, 12}));
}

TEST(FuzzyFiles, FclMayHaveNoBreakSpaces) {
    const std::string pasted = std::regex_replace(valve_fcl, std::regex(" "), "\u00A0");
    EXPECT_THAT(results_of(system_in("valve.fcl", pasted), {10, 5, NAN}), are_near({100.0 / 3, 100.0 / 3}));
}

TEST(FuzzyFiles, FclWithoutARangeSpansItsTerms) {
    const std::string curves = replaced(valve_fcl, "shut := 0; TERM open := 100;\n    METHOD : COGS",
                                        "shut := (0,1) (30,0); term open := (30,0) (60,1); method : cog");
    const fuzzy::System system = system_in("valve.fcl", curves);
    EXPECT_EQ(system.outputs[0].max, 60);
    EXPECT_THAT(results_of(system, {0, 0, NAN}), are_near({9.98, 9.98}, 1e-3));
}

TEST(FuzzyFiles, FclErrorsHaveAPlace) {
    for (const auto& [old_part, new_part, message] : std::vector<Edit>{
             {"FUZZIFY temp", "FUZZIFY @tmep", "not declared in VAR_INPUT; did you mean 'temp'?"},
             {"(20, 0)", "(20 @0)", "expected ','"},
             {"METHOD", "@METOD", "did you mean 'METHOD'?"},
             {"PROD", "@MAX", "a kind of 'and'"},
             {"IS high", "IS @hihg", "did you mean 'high'?"},
             {"/* or warm */", "@/* or warm", "no end"},
             {"shut := 0; TERM open := 100;\n    METHOD : COGS", "@shut := 0; TERM open := 100; METHOD : MM",
              "has no area"},
             {"END_FUNCTION_BLOCK", "END_FUNCTION_BLOCK @other", "expected 'FUNCTION_BLOCK'"},
         }) {
        expect_refusal("valve.fcl", replaced(valve_fcl, old_part, new_part), message);
    }
}

TEST(FuzzyFiles, AFileThatIsCutShortIsRefusedOrCompiles) {
    for (const auto& [name, text] : {std::pair{"fan.fll", fan_fll}, {"valve.fcl", valve_fcl}}) {
        for (std::size_t length = 0; length < text.size(); ++length) {
            Diagnostics diagnostics;
            const auto system = read_system(name, text.substr(0, length), diagnostics);
            const bool compiles = system && fuzzy::compile(*system, diagnostics);
            EXPECT_NE(compiles, diagnostics.failed()) << text.substr(0, length);
        }
    }
}

TEST(FuzzyFiles, ASystemThatTakesTooManyStepsIsRefused) {
    std::string text = replaced(fan_fll, "Engine: fan", "Engine: @fan") + "  activation: Highest 400\n";
    for (int rule = 1; rule <= 400; ++rule)
        text += "  rule: if heat is hot then fan is fast with " + std::to_string(rule) + "\n";
    expect_refusal("fan.fll", text, "too large");
}

}  // namespace
}  // namespace formic::testing
