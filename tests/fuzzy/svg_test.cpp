#include <pugixml.hpp>

#include "fuzzy/systems.hpp"
#include "tools/graph/graph.hpp"

namespace formic::testing {
namespace {

std::vector<std::string> labels_in_svg(const std::string& inputs) {
    const std::string svg = graph::fuzzy_svg(system_in("test.fll", inputs + R"(
OutputVariable: y
  defuzzifier: WeightedAverage
  term: one Constant 1
  term: more Function a + 1
RuleBlock:
  rule: if a is <b>&up then y is more
)"));
    pugi::xml_document document;
    EXPECT_TRUE(document.load_string(svg.c_str()));
    EXPECT_THAT(svg, ::testing::Not(::testing::HasSubstr("nan")));
    std::vector<std::string> labels;
    for (const pugi::xpath_node& text : document.select_nodes("//text"))
        labels.emplace_back(text.node().text().get());
    return labels;
}

TEST(FuzzySvg, NamesTermsAndSaysWhatItLeavesOut) {
    const std::string first = "InputVariable: a\n range: 0 4\n term: <b>&up Ramp 2 4\n";
    EXPECT_THAT(labels_in_svg(first),
                ::testing::IsSupersetOf({"Input a", "<b>&up", "more = a + 1", "Control surface of y",
                                         "no value where there is a gap"}));
    EXPECT_THAT(labels_in_svg(first + "InputVariable: b\nInputVariable: c\n range: 10 20\n"),
                ::testing::IsSupersetOf({"held at mid-range: c = 15", "no value"}));
}

}  // namespace
}  // namespace formic::testing
