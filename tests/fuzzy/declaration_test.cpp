#include "fuzzy/systems.hpp"

namespace formic::testing {
namespace {

std::string rewritten(const std::string& yaml) {
    Diagnostics diagnostics;
    const auto document = formats::parse_document(*formats::decode_file("test.yaml", yaml), diagnostics);
    const auto declaration = formats::read_fuzzy_declaration(document->entries.at(0), diagnostics);
    return declaration ? yaml_of(*declaration) : diagnostics.to_error().message();
}

TEST(FuzzyDeclarations, AreWrittenAsTheyAreRead) {
    for (const char* const yaml : {"f: pace.fll\n", "f: {file: pace.fll, default: 0.1}\n",
                                   "f: {file: a.fcl, default: {y: 1, z: -2}}\n", R"(f:
  inputs:
    a:
      range: [-inf, 0.1]
      enabled: false
      lock_range: true
      terms:
        low: discrete 0 1 2 0 0.5
        odd: function x^2
  outputs:
    y:
      range: [0, 1]
      aggregation: none
      defuzzifier: weighted_sum tsukamoto
      default: 0.25
      lock_previous: true
      terms:
        up: ramp 0 1
  blocks:
  - name: first things
    conjunction: none
    activation: threshold >= 0.5
    rules:
    - if a is low then y is up
  - enabled: false
    implication: einstein_product
    activation: first 2 0.1
    rules: []
)"}) {
        EXPECT_EQ(rewritten(yaml), yaml);
    }
}

TEST(FuzzyDeclarations, ErrorsHaveAPlace) {
    const auto with_input = [](const std::string& input) {
        return "f:\n  inputs: {" + input +
               "}\n  outputs: {y: {range: [0, 1], terms: {one: 1}}}\n  rules: if a is up then y is one\n";
    };
    for (const auto& [text, message] : std::vector<Case>{
             {with_input("@a: {terms: {up: ramp 0 1}}"), "needs a range"},
             {with_input("a: {range: [0, 1, @2], terms: {up: ramp 0 1}}"), "expected nothing more"},
             {with_input("a: {range: [0, 1], @term: {up: ramp 0 1}}"), "did you mean 'terms'?"},
             {with_input("a: {range: [0, 1], terms: {up: @[0, 1]}}"), "a shape such as"},
             {with_input("a: {range: [0, 1], terms: {@very up: ramp 0 1}}"), "one word"},
             {with_input("a: {range: [0, 1], terms: {up: ramp 0 1}}") + "  @conjuction: minimum",
              "did you mean 'conjunction'?"},
             {"@f: {inputs: {}, outputs: {}}", "needs 'rules'"},
             {"f: {file: a.fll, default: @low}", "expected a number"},
             {"f: {file: a.fll, @rules: []}", "unknown key 'rules'"},
             {"f: @[a.fll]", "the name of an FLL or FCL file"},
         }) {
        expect_refusal("test.yaml", text, message);
    }
}

}  // namespace
}  // namespace formic::testing
