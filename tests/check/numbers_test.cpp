// Numbers that are not what they seem.
#include "check/findings.hpp"

namespace formic::testing {
namespace {

TEST(ZeroDt, IsFoundInTheTimersOfStatesThatSpawningEnters) {
    expect_found_until_cured({FindingKind::ZeroDt,
                              R"(
states:
  first: {transitions: [{after: 10 * dt, to: second}]}
  second: {transitions: [{after: 20 * dt, to: third}]}
  third:
)",
                              "first",
                              {{"10 * dt", "0.2s"},
                               {"after: 10 * dt", "when: time_in_state > 10 * dt"},
                               {"states:", "initial: third\nstates:"}}});
    expect_found_until_cured({FindingKind::ZeroDt,
                              R"(
states:
  first: {transitions: [{immediate: true, to: second}]}
  second: {states: {inner: {transitions: [{every: 2 * dt, do: log 1}]}}}
)",
                              "second.inner",
                              {{"immediate: true", "after: 1s"}}});
}

TEST(ZeroDt, IsFoundInEnter) {
    expect_found_until_cured(
        {FindingKind::ZeroDt,
         "events: {go: }\nenter: send go after 3 * dt",
         ".",
         {{"enter", "update"}, {"send go after 3 * dt", "if dt > 0 { send go after 3 * dt }"}}});
}

// What is written at each finding.
std::string rounded_in(const std::string& yaml) {
    std::string found;
    for (const Finding& finding : findings_in(yaml)) {
        if (finding.kind != FindingKind::Rounded) continue;
        const std::size_t start = finding.where.offset;
        found += yaml.substr(start, yaml.find_first_not_of("-0123456789", start) - start) + ' ';
    }
    return found;
}

TEST(Rounded, IsFoundInDefaults) {
    EXPECT_EQ(rounded_in("vars: {gold: 16777217, at: [1, -20000001]}"), "16777217 20000001 ");
    EXPECT_EQ(rounded_in("events: {paid: {sum: 4294967297}}"), "4294967297 ");
    EXPECT_EQ(rounded_in("vars: {a: 16777216, b: 1e30, n: {type: int, default: 16777217}}"), "");
}

TEST(Rounded, IsFoundWhereCodeMakesAFloat) {
    const std::string start = "behavior: b\nvars: {x: 0, n: int, other: agent<b>}\nupdate: ";
    EXPECT_EQ(rounded_in(start + "n = 16777219; x = 16777217"), "16777217 ");
    EXPECT_EQ(rounded_in(start + "if other.x == -123456789 { x = 4294967297 }"), "-123456789 4294967297 ");
    EXPECT_EQ(rounded_in(start + "x = 16777218 + 1e30; n = 16777217 / n; if n == 16777219 { n = 0 }"), "");
}

}  // namespace
}  // namespace formic::testing
