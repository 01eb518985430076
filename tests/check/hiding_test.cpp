// Handlers that hide those of a base, and what `continue` means to the other findings.
#include <string>
#include <vector>

#include "check/findings.hpp"
#include "formats/family.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

const Family enemy_files{{"enemy.yaml", R"(
vars: {hp: 100}
events: {hit: {damage: 0}, see: , lose: }
on: {hit: {when: event.damage > 0, do: hp -= event.damage}}
states:
  idle: {on: {see: combat}}
  combat: {on: {lose: idle}})"},
                         {"loud.yaml", "use: enemy\non: {hit: {do: log 1, continue: true}}"},
                         {"rude.yaml", "events: {hit: }\non: {hit: {do: log 1}}"},
                         {"deaf.yaml", "events: {hit: }\nstates: {a: {on: {hit: {do: log 1}}}}"},
                         {"hurt.yaml", "use: deaf\non: {hit: {do: log 2}}"}};

std::vector<Finding> findings_of_user(const std::string& text) {
    return *analysis::check(std::vector{*load_member(text, enemy_files)}, {});
}

std::string hiding_in(const std::string& text) {
    return summary(findings_of_user(text), FindingKind::Swallowed);
}

TEST(HiddenHandler, IsFoundWhereverItIsWritten) {
    EXPECT_EQ(hiding_in("use: enemy\non: {hit: {do: log 'ouch'}}"), ". .");
    EXPECT_EQ(hiding_in("use: enemy\non: {hit: {when: hp < 50, do: log 'ouch'}}"), ". .");
    EXPECT_EQ(hiding_in("use: enemy\non: {hit: {once: true, do: raise see}}"), ". .");
    EXPECT_EQ(hiding_in("use: enemy\nextend: {idle: {on: {see: {do: log 'hey'}}}}"), "idle idle");
    EXPECT_EQ(hiding_in("use: enemy\nextend: {combat: {on: {hit: {do: log 'ouch'}}}}"), "combat .");
    EXPECT_EQ(hiding_in("use: enemy\ninitial: own\nstates: {own: {on: {hit: {do: log 'ouch'}}}}"), "own .");
    EXPECT_EQ(hiding_in("use: enemy\non: {see: {force: true, do: log 'hey'}}"), ". idle");
    EXPECT_EQ(hiding_in("use: enemy\non: {hit: combat}"), ". .");
    EXPECT_EQ(hiding_in("use: enemy\non: {hit: {when: event.damage > 50, to: idle}}"), ". .");
    EXPECT_EQ(hiding_in("use: [enemy, rude]"), ". .");
    EXPECT_EQ(hiding_in("use: enemy\nextend: {combat: {use: rude}}"), "combat .");
}

TEST(HiddenHandler, TheFindingNamesTheBaseAndTheCure) {
    const std::vector<Finding> findings = findings_of_user("use: enemy\non: {hit: {do: log hp}}");
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_THAT(findings[0].text, HasSubstr("of enemy.yaml:4; add 'continue: true'"));
    EXPECT_EQ(findings[0].where.diagnose({}).file, "user.yaml");
    EXPECT_THAT(findings_of_user("use: loud\non: {hit: {do: log hp}}").at(0).text,
                HasSubstr("of enemy.yaml:4"));
}

TEST(HiddenHandler, NearMissesAreNoFindings) {
    for (const char* text : {
             "use: enemy\non: {hit: {do: log 'ouch', continue: true}}",
             "use: enemy\nextend: {combat: {on: {hit: {do: log 'ouch', continue: true}}}}",
             "use: enemy\non: {hit: {when: event.damage <= 0, do: log 'missed'}}",
             "use: enemy\non: {hit: {when: event.damage <= 0, to: idle}}",
             "use: enemy\nextend: {idle: {on: {see: idle}}}",
             "use: enemy\non: {see: {do: log 'again'}}",
             "use: enemy\non: {hit: {do: log 'shield'}}  # formic: allow swallowed",
             "use: enemy\nextend: {combat: {parallel: true, states: {a: {on: {hit: {do: log 1}}}, b: }}}",
             "use: loud",
             "use: hurt",
         })
        EXPECT_EQ(hiding_in(text), "") << text;
}

TEST(ContinueInCheck, ShadowsAndSwallowsNothing) {
    expect_found_until_cured({FindingKind::Shadowed,
                              "events: {hit: }\non: {hit: [{do: log 1}, {to: b}]}\nstates: {a: , b: }",
                              ".",
                              {{"do: log 1", "do: log 1, continue: true"}}});
    expect_found_until_cured({FindingKind::Swallowed,
                              "events: {hit: }\non: {hit: b}\nstates: {a: {on: {hit: {do: log 1}}}, b: }",
                              "a .",
                              {{"do: log 1", "do: log 1, continue: true"}}});
}

TEST(ContinueInCheck, MayChangeWhatALaterConditionReads) {
    expect_found_until_cured(
        {FindingKind::Shadowed,
         "events: {hit: }\nvars: {hp: 3}\nstates: {a: , b: }\n"
         "on: {hit: [{when: hp < 0, to: a}, {when: hp > 0, do: hp -= 5}, {when: hp < 0, to: b}]}",
         ".",
         {{"hp -= 5", "hp -= 5, continue: true"}}});
}

}  // namespace
}  // namespace formic::testing
