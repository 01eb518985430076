// Agents that can wait on each other's claims for ever.
#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;
using ::testing::HasSubstr;

const std::string workshop = R"(
behavior: worker
resources: {anvil: 1, fire: 1, door: 1}
inputs: {tired: false}
vars: {shop: agent<worker>, other: agent<worker>}
events: {stun: , made: }
)";
const std::string fire_first = "{of: shop.fire, claim: {of: shop.anvil, claim: [wait: 1s, do: emit made]}}";
const std::string fire = "{of: shop.fire, claim: {wait: 1s}}";
const std::string impatient = "{of: shop.fire, patience: 2s, claim: {wait: 1s}}";

/// A state `a` with this body, and a state `b` that takes the fire and then the anvil.
std::string with_rival(const std::string& body) {
    return workshop + "states:\n  a: {" + body + "}\n  b: {tree: " + fire_first +
           "}\n  start: {on: {stun: {random: {a: 1, b: 1}}}}\ninitial: start\n";
}

std::string holding_anvil(const std::string& child) {
    return "tree: {of: shop.anvil, claim: " + child + "}";
}

/// `sure`, what it depends on, or nothing.
std::string verdict_of(const std::vector<Finding>& findings) {
    std::string verdict;
    for (const Finding& finding : findings) {
        if (finding.kind != Deadlock) continue;
        EXPECT_EQ(finding.text.starts_with("cannot tell"), finding.unknown) << finding.text;
        verdict += verdict.empty() ? "" : "; ";
        verdict += finding.unknown ? finding.text.substr(finding.text.find("depends on ") + 11) : "sure";
    }
    return verdict;
}

std::string verdict(const std::string& yaml) {
    return verdict_of(findings_in(yaml));
}

TEST(Deadlock, IsTwoClaimsInOppositeOrders) {
    expect_found_until_cured(
        {Deadlock,
         with_rival(holding_anvil(fire)),
         "a",
         {{fire, impatient},
          {fire, "{timeout: " + fire + ", after: 2s}"},
          {fire, "{parallel: [" + fire + ", wait: 2s], needs: any}"},
          {fire, "{parallel: [wait: 2s, " + fire + "], needs: first}"},
          {fire, "{parallel: [" + fire + ", fail: {wait: 2s}]}"},
          {fire, "{repeat: " + impatient + "}"},
          {fire, "{retry: " + impatient + ", times: 3}"},
          {fire, "{of: shop.door, claim: {wait: 1s}}"},
          {holding_anvil(fire), "tree: " + fire_first},
          {holding_anvil(fire), "tree: {sequence: [{of: shop.anvil, claim: succeed}, " + fire + "]}"},
          {"a: {", "a: {transitions: [{after: 9s, to: start}], "},
          {"a: {", "a: {transitions: [{when: time_in_state > 9, to: start}], "},
          {"a: {", "a: {transitions: [{every: 9s, push: start}], "},
          {"{a: 1, b: 1}", "{a: 1, start: 1}"},
          {"claim: " + fire, "claim: " + fire + " # formic: allow deadlock\n   "}}});
}

TEST(Deadlock, HappensWhereItIsFound) {
    const auto stuck = [](const std::string& yaml) {
        World world;
        Population& workers = *world.add(program(yaml));
        const std::vector<Agent> agents = *workers.create(8);
        for (const Agent agent : agents) {
            *workers.set(agent, "shop", agents[0]);
            *workers.send(agent, *workers.event("stun"));
        }
        int busy_ticks = 0;
        for (int tick = 0; tick < 400; ++tick) {
            *world.tick(0.25);
            if (tick >= 200 && !world.emitted().empty()) ++busy_ticks;
        }
        return busy_ticks == 0;
    };
    const std::string bad = with_rival(holding_anvil(fire));
    const std::string good = with_rival(holding_anvil(impatient));
    EXPECT_EQ(verdict(bad), "sure");
    EXPECT_TRUE(stuck(bad));
    EXPECT_EQ(verdict(good), "");
    EXPECT_FALSE(stuck(good));
}

TEST(Deadlock, IsNotEndedByWhatOnlyLooksLikeALimit) {
    const std::string both = holding_anvil(fire);
    for (const std::string& body :
         {holding_anvil("{retry: " + impatient + "}"),
          holding_anvil("{of: shop.fire, patience: 1e30, claim: succeed}"),
          "tree: {of: shop.anvil, patience: 1s, claim: " + fire + "}",
          holding_anvil("{parallel: [" + fire + ", wait: 2s]}"),
          holding_anvil("{parallel: [" + fire + ", wait: 2s], needs: first}"),
          holding_anvil("{of: shop.fire, claim: {timeout: {wait: 9s}, after: 1s}}"),
          "on: {stun: start, failed: start}, " + both, "transitions: [{after: 1s, do: log 1}], " + both})
        EXPECT_EQ(verdict(with_rival(body)), "sure") << body;
}

TEST(Deadlock, SaysWhatItCannotTell) {
    const std::string both = holding_anvil(fire);
    for (const std::string& body : {"transitions: [{when: tired, to: start}], " + both,
                                    "transitions: [{after: 1s, when: tired, to: start}], " + both,
                                    "transitions: [{after: 1s, push: start}], " + both,
                                    "enter: send stun to self after 1s, on: {stun: start}, " + both,
                                    holding_anvil("[check: free(shop.fire) > 0, " + fire + "]"),
                                    holding_anvil("{reactive_sequence: [check: tired, " + fire + "]}"),
                                    holding_anvil("{parallel: [" + fire + ", wait_for: stun], needs: any}")})
        EXPECT_EQ(verdict(with_rival(body)), "conditions") << body;
    EXPECT_EQ(verdict(with_rival(holding_anvil("{repeat: {succeed: " + impatient + "}}"))),
              "whether a claim that has given up is tried again");

    std::string roomy = with_rival(both);
    roomy.replace(roomy.find("fire: 1"), 7, "fire: 2");
    EXPECT_EQ(verdict(roomy), "the capacities");
    EXPECT_EQ(verdict(workshop + "tree: {of: shop.door, claim: {random: [" + fire_first +
                      ", {of: shop.anvil, claim: " + fire + "}]}}"),
              "a claim around them all");
}

TEST(Deadlock, MayOutlastAPatienceThatIsTriedAgain) {
    const std::string reactive = "{reactive_selector: [" + impatient + ", wait: 1s]}";
    EXPECT_NE(verdict(with_rival(holding_anvil(reactive))), "");
    EXPECT_EQ(verdict(with_rival(holding_anvil("{reactive_selector: [check: tired, " + impatient + "]}"))),
              "");

    const auto asking = [](const std::string& after_failure) {
        return with_rival(holding_anvil("{machine: m}") + ", states: {m: {states: {ask: {tree: " + impatient +
                          ", on: {done: over, failed: " + after_failure +
                          "}, transitions: [{after: 5s, to: over}]}, over: {final: true}}}}");
    };
    EXPECT_NE(verdict(asking("ask")), "");
    EXPECT_EQ(verdict(asking("over")), "");
}

TEST(Deadlock, AmongPhilosophersDependsOnTheOwners) {
    EXPECT_EQ(verdict(workshop + holding_anvil("{of: other.anvil, claim: {wait: 1s}}")),
              "which agents the owners are");
    EXPECT_EQ(verdict(workshop + "tree: {of: anvil, claim: {of: other.anvil, claim: {wait: 1s}}}"),
              "which agents the owners are");
    EXPECT_EQ(verdict(workshop + holding_anvil("[do: shop = other, {of: shop.anvil, claim: succeed}]")),
              "which agents the owners are");
    EXPECT_EQ(verdict(workshop + holding_anvil("{of: other.anvil, patience: 1s, claim: {wait: 1s}}")), "");
}

TEST(Deadlock, IsAClaimInsideOneOfTheSameResource) {
    const std::vector<Finding> findings =
        findings_in(workshop + holding_anvil("{of: shop.anvil, claim: succeed}"));
    EXPECT_EQ(verdict_of(findings), "sure");
    EXPECT_THAT(std::ranges::find(findings, Deadlock, &Finding::kind)->text, HasSubstr("for what it holds"));
    expect_found_until_cured({Deadlock,
                              "resources: {hands: 1}\ntree: {of: hands, claim: {of: hands, claim: succeed}}",
                              ".",
                              {{"hands: 1", "hands: 2"}}});
}

TEST(Deadlock, OfAnAgentsOwnResourcesNeedsBothClaimsAtOnce) {
    expect_found_until_cured({Deadlock,
                              R"(
resources: {left: 1, right: 1}
tree:
  parallel:
    - {of: left, claim: {of: right, claim: {wait: 1s}}}
    - {of: right, claim: {of: left, claim: {wait: 1s}}}
)",
                              "?.",
                              {{"parallel:", "sequence:"}}});
}

TEST(Deadlock, ReachesIntoMachines) {
    const auto machine = [](const std::string& states) {
        return with_rival(holding_anvil("{machine: job}") + ", states: {job: {states: {" + states + "}}}");
    };
    const std::string timed = "heat: {tree: " + fire + ", transitions: [{after: 2s, to: rest}]}, ";
    EXPECT_EQ(verdict(machine("heat: {tree: " + fire + "}")), "sure");
    EXPECT_EQ(verdict(machine(timed + "rest: {final: failure}")), "");
    EXPECT_EQ(verdict(machine("heat: {tree: " + fire + ", transitions: [{after: 2s, to: start}]}")), "");
    EXPECT_EQ(verdict(machine("heat: {tree: " + impatient + ", on: {failed: rest}}, rest: {final: true}")),
              "");
    EXPECT_THAT(verdict(machine(timed + "rest: {transitions: [{after: 1s, to: heat}]}")),
                HasSubstr("is tried again"));
    EXPECT_THAT(verdict(machine("heat: {tree: " + impatient + "}")), HasSubstr("is tried again"));
}

TEST(Deadlock, OfClaimsSideBySideNeedsAHolderThatLasts) {
    const std::string lasting = "{of: shop.anvil, claim: {repeat: {wait: 1s}}}";
    const std::string brief = "{of: shop.anvil, claim: {wait: 1s}}";
    const auto children = [](const std::string& first) {
        return with_rival("tree: {parallel: [" + first + ", " + fire + "]}");
    };
    const auto regions = [](const std::string& first) {
        return with_rival("parallel: true, states: {one: {tree: " + first + "}, two: {tree: " + fire + "}}");
    };
    EXPECT_EQ(verdict(children(lasting)), "whether the holder's child ends");
    EXPECT_EQ(verdict(regions(lasting)), "whether the holder's child ends");
    EXPECT_EQ(verdict(children(brief)), "");
    EXPECT_EQ(verdict(regions(brief)), "");
    EXPECT_EQ(verdict(regions("{timeout: " + lasting + ", after: 5s}")), "");
}

TEST(Deadlock, SpansBehavioursThatAreCheckedTogetherOrNamed) {
    const auto taking = [](const std::string& name, const std::string& first, const std::string& second) {
        return "behavior: " + name + "\nvars: {at: agent<forge>}\ntree: {of: at." + first +
               ", claim: {of: at." + second + ", claim: {wait: 1s}}}";
    };
    const std::string smith = taking("smith", "anvil", "fire");
    const std::string cook = taking("cook", "fire", "pail");
    const std::string groom = taking("groom", "pail", "anvil");
    const std::string boss = taking("boss", "anvil", "fire") + "\nenter: spawn cook(); spawn groom()";
    const std::vector<SourceText> files{
        {"forge.yaml", "behavior: forge\nresources: {anvil: 1, fire: 1, pail: 1}"},
        {"smith.yaml", smith},
        {"cook.yaml", cook},
        {"groom.yaml", groom},
        {"boss.yaml", boss}};
    const auto check = [&](std::initializer_list<std::size_t> chosen) {
        std::vector<Program> programs;
        for (const std::size_t index : chosen) {
            std::vector others = files;
            others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
            programs.push_back(*load_text(files[index], others));
        }
        return *analysis::check(programs);
    };
    const std::vector<Finding> findings = check({0, 1, 2, 3});
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(
        findings[0].text,
        "agents can wait on each other for ever: this claim waits for 'at.fire' while 'at.anvil' is held, "
        "'cook' at cook.yaml:3 waits for 'at.pail' while 'at.fire' is held and "
        "'groom' at groom.yaml:3 waits for 'at.anvil' while 'at.pail' is held");
    EXPECT_EQ(verdict_of(check({1, 2})), "");
    EXPECT_EQ(verdict_of(check({4})), "sure");
}

TEST(Deadlock, IsUnknownAmongTooManyClaims) {
    std::string tree = "succeed";
    for (int depth = 0; depth < 9; ++depth) tree = "{of: hands, claim: " + tree + "}";
    const std::string yaml = "resources: {hands: 20}\ntree: " + tree;
    EXPECT_EQ(summary(findings_in(yaml), Deadlock), "");
    EXPECT_THAT(summary(findings_in(yaml, {.effort = 1}), Deadlock), HasSubstr("?."));
}

}  // namespace
}  // namespace formic::testing
