// The rules under "Patches" in docs/events.md, and mail that waits across a save.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class PatchedMail : public Versions {
protected:
    [[nodiscard]] std::vector<std::string> lines() const {
        std::vector<std::string> all;
        for (const Change& change : migration.changes) {
            if (change.part == Change::Part::Mail) all.push_back(change.name + ": " + change.detail);
        }
        return all;
    }
};
INSTANTIATE_TEST_SUITE_P(By, PatchedMail, both_ways, by_way);

TEST_P(PatchedMail, ConvertsNumbersBothWaysAndReportsOneThatChanges) {
    begin(R"(
events: {pay: {gold: int, at: vec2, tip: float, fee: float}}
enter: send pay(gold = 50, at = vec2(1, 2), tip = 3, fee = 2.5) after 0.25s
)");
    change_to(R"(
events: {pay: {fee: int, tip: int, gold: float, at: vec2}}
on: {pay: {do: "log event.gold, event.at, event.tip, event.fee"}}
)");
    EXPECT_THAT(lines(), ElementsAre("pay: its field 'fee' had values that an int cannot hold exactly"));
    EXPECT_EQ(losers(Change::Part::Mail, Change::Fate::Reset), 1U);
    now->tick();
    ASSERT_EQ(now->world.logged().size(), 1U);
    EXPECT_EQ(now->world.logged()[0].text, "50 (1, 2) 3 2");
}

TEST_P(PatchedMail, FollowsRenamingsInMessagesBroadcastsAndKeptEvents) {
    begin(R"(
events: {bang: {power: int}, go: }
enter: send bang(power = 1); send bang(power = 10) after 1s; send bang(power = 100) to all test after 1s
on: {bang: b}
states: {a: {interruptible: false, on: {go: b}}, b: }
)")
        .tick();
    const std::string renamed = R"(
events: {boom: {renamed_from: bang, force: {type: float, renamed_from: power}}, go: }
vars: {total: 0}
on: {boom: {do: total += event.force, to: b}}
states: {a: {interruptible: false, on: {go: b}}, b: }
)";
    change_to(renamed);
    EXPECT_THAT(lines(), ElementsAre("boom: its field 'force' was 'power'", "boom: was 'bang'"));
    change_to(renamed);
    EXPECT_THAT(lines(), IsEmpty());
    now->hear("go");
    EXPECT_EQ(now->get("total"), Value(1.0F));
    now->tick(1);
    EXPECT_EQ(now->get("total"), Value(111.0F));
}

TEST_P(PatchedMail, CanBeCancelledByItsNewName) {
    begin("events: {bang: }\nenter: send bang after 1s; send bang after 2s as fuse").send("bang", 1.5);
    change_to(R"(
events: {boom: {renamed_from: bang}, snuff: , light: }
on: {boom: {do: note('boom')}, snuff: {do: cancel boom}, light: {do: send boom after 2s as fuse}}
)");
    now->hear("snuff");
    *now->population.cancel(now->agent, *now->population.event("boom"));
    EXPECT_EQ(now->ticks(4, 0.5), ",,,boom,");
}

TEST_P(PatchedMail, KeepsItsLabelWhenOneWithTheSameHashIsAdded) {
    begin("events: {e: }\nenter: send e after 1s as liquid");
    change_to(R"(
events: {e: , x: , y: }
on:
  x: {do: send e after 9s as costarring; cancel costarring}
  y: {do: send e after 9s as liquid}
  e: {do: note('e')}
)");
    now->hear("x");
    EXPECT_EQ(now->tick(1), "e");
}

TEST_P(PatchedMail, ReportsWhatCannotBeKept) {
    begin(R"(
events: {hit: {where: 0, extra: 0}, lost: , later: }
enter: send hit after 1s; send hit after 2s; send lost to all test after 1s; send later after 1s as alarm
exit: cancel alarm
)");
    change_to("events: {hit: {where: vec2}, later: }");
    EXPECT_THAT(lines(), ElementsAre("hit: its field 'extra'", "hit: its field 'where' had the type float",
                                     HasSubstr("later: no code cancels 'alarm'"), HasSubstr("lost: ")));
    EXPECT_EQ(losers(Change::Part::Mail, Change::Fate::Dropped), 2U);
    EXPECT_EQ(losers(Change::Part::Mail, Change::Fate::Reset), 1U);
}

TEST_P(PatchedMail, KeepsATimerFrozenAndABroadcastWaiting) {
    const std::string fuse = R"(
events: {bang: , news: }
enter: send bang after 3s
on: {bang: {do: note('bang')}, news: {do: note('news')}}
)";
    begin(fuse).tick(1);
    *now->population.set_paused(now->agent, true);
    *now->population.broadcast(*now->population.event("news"));
    now->tick(10);
    const std::uint64_t hash = now->world.hash();
    change_to(fuse);
    EXPECT_EQ(now->world.hash(), hash);
    now->tick(10);
    change_to(fuse + "states: {added: }");
    now->tick(10);
    *now->population.set_paused(now->agent, false);
    EXPECT_EQ(now->ticks(4, 0.5), "news,,,bang,");
}

TEST(ReloadedEvents, StayValidForTheHostWhenTheyAreRenamed) {
    Journal journal("events: {bang: }");
    const EventId bang = *journal.population.event("bang");
    *journal.world.reload(
        Journal::behavior("events: {boom: {renamed_from: bang}}\non: {boom: {do: note('boom')}}"));
    *journal.population.send(journal.agent, bang);
    *journal.population.send(journal.agent, bang, {}, {.delay = 1});
    *journal.population.cancel(journal.agent, bang);
    EXPECT_EQ(journal.tick(2), "boom");
}

TEST(ReloadedEvents, LoseNothingWithAFieldThatTheReceiverNeverHad) {
    Troop troop(
        "behavior: a\nevents: {e: {n: int}}\ninputs: {next: agent}\nenter: send e(n = 1) to next after 9s",
        1);
    const Program receiver = program("behavior: b\nevents: {e: }");
    troop.set(0, "next", *troop.world.add(receiver)->spawn());
    troop.tick();
    EXPECT_THAT(troop.world.reload(receiver)->message(), ::testing::Not(HasSubstr("field")));
}

}  // namespace
}  // namespace formic::testing
