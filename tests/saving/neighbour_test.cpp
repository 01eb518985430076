// A reload leaves in place the populations that it has no behaviour for. They must go on just as if they had
// been reloaded with their own.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "saving/garrison.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view chief_yaml = R"yaml(
behavior: chief
members: scout
globals: {alarm: 1, spots: "list<float, 4>"}
resources: {orders: 2}
vars: {position: vec2, seen: 0, toil: 0}
events: {report: {amount: 0}, rally: }
update: |
  seen = count_near(scout, 3) + alarm + size(spots)
  toil = sum(members, work)
  position += vec2(0.1, 0)
on: {report: {do: toil += event.amount}}
transitions:
  - {every: 0.5s, do: "send rally to all scout after 0.6s; spawn scout(position = position)"}
)yaml";

constexpr std::string_view scout_yaml = R"yaml(
behavior: scout
leader: chief
globals: {alarm: 1, spots: "list<float, 4>"}
vars: {position: vec2, work: 0, rallies: 0, boss: agent<chief>}
events: {report: {amount: 0}, rally: }
update: |
  boss = nearest(chief, 50)
  work += alarm + size(spots) + boss.seen + slot
  position += vec2(random(), 0) * dt
on: {rally: {do: rallies += 1}}
transitions:
  - {every: 0.25s, do: "send report(amount = work) to boss after 0.7s"}
tree: {claim: {wait: 0.5s}, of: boss.orders}
)yaml";

std::string replaced(std::string_view text, std::string_view before, std::string_view after) {
    std::string changed(text);
    return changed.replace(changed.find(before), before.size(), after);
}

std::vector<Program> chief_and_scout(std::string_view chief, std::string_view scout) {
    const SourceText chief_file{"chief.yaml", chief};
    const SourceText scout_file{"scout.yaml", scout};
    return {*load_text(chief_file, {scout_file}), *load_text(scout_file, {chief_file})};
}

struct Patrol {
    Patrol() {
        for (const Program& program : chief_and_scout(chief_yaml, scout_yaml)) *world.add(program);
        const std::vector<Agent> chiefs = *world.find("chief")->create(3);
        const std::vector<Agent> scouts = *world.find("scout")->create(12);
        *world.start();
        for (std::size_t i = 0; i < 9; ++i) *world.join(scouts[i], chiefs[i % 2]);
        *world.find("scout")->despawn(scouts[2]);
        *world.find("scout")->set_paused(scouts[3], true);
        *world.find("scout")->set_tick_interval(scouts[4], 3);
        *world.set_global("alarm", 4);
        *world.set_global_items("spots", {{}, {1.0F, 2.0F}});
        static_cast<void>(hashes(5));
    }

    std::vector<std::uint64_t> hashes(int ticks) {
        std::vector<std::uint64_t> all{world.hash()};
        while (ticks-- > 0) {
            *world.tick(0.25);
            all.push_back(world.hash());
        }
        return all;
    }

    World world{{.seed = 3}};
};

void expect_as_if_both_were_reloaded(const Program& edited) {
    Patrol one;
    Patrol both;
    const Program neighbour = both.world.find(edited.name() == "chief" ? "scout" : "chief")->program();
    for (int round = 0; round < 3; ++round) {
        ASSERT_EQ(refusal(one.world.reload(edited)), "");
        ASSERT_EQ(refusal(both.world.reload(std::vector{edited, neighbour})), "");
        ASSERT_EQ(one.hashes(6), both.hashes(6));
    }
}

TEST(Neighbours, GoOnAsIfTheyHadBeenReloaded) {
    for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
             {"toil: 0", "toil: 0, extra: 1"},
             {"count_near(scout, 3)", "1"},
             {"sum(members, work)", "sum(members, rallies)"},
             {"report: {amount: 0}", "report: {amount: 0, urgent: false}"},
             {"orders: 2", "orders: 1"},
             {"spawn scout(position = position)", "spawn scout(work = 5)"}}) {
        SCOPED_TRACE(after);
        expect_as_if_both_were_reloaded(chief_and_scout(replaced(chief_yaml, before, after), scout_yaml)[0]);
    }
    for (const auto& [before, after] :
         std::vector<std::pair<std::string, std::string>>{{"vars: {", "vars: {extra: 1, "},
                                                          {"boss.seen", "boss.toil"},
                                                          {"wait: 0.5s", "wait: 1s"},
                                                          {"after 0.7s", "after 0.1s"}}) {
        SCOPED_TRACE(after);
        expect_as_if_both_were_reloaded(chief_and_scout(chief_yaml, replaced(scout_yaml, before, after))[1]);
    }
}

TEST(Neighbours, OfAnUnchangedBehaviourGoOnAsIfNothingHadHappened) {
    for (const Program& program : Garrison::programs()) {
        DrilledGarrison plain;
        DrilledGarrison reloaded;
        ASSERT_EQ(refusal(reloaded.world.reload(program)), "");
        EXPECT_EQ(future_of(reloaded), future_of(plain));
    }
}

TEST(Neighbours, RefuseAVersionThatDoesNotFitThemAndStayAsTheyWere) {
    Patrol plain;
    Patrol patrol;
    EXPECT_THAT(refusal(patrol.world.reload(program("behavior: chief"))), HasSubstr("chief"));
    EXPECT_THAT(refusal(patrol.world.reload(program("behavior: scout"))), HasSubstr("scout"));
    const auto louder = chief_and_scout(replaced(chief_yaml, "alarm: 1", "alarm: 2"),
                                        replaced(scout_yaml, "alarm: 1", "alarm: 2"));
    for (const Program& version : louder)
        EXPECT_THAT(refusal(patrol.world.reload(version)), HasSubstr("alarm"));
    EXPECT_EQ(patrol.hashes(6), plain.hashes(6));
}

TEST(Neighbours, LoseALeaderThatCanLeadThemNoMore) {
    DrilledGarrison garrison;
    const Result<Migration> migration = garrison.world.reload(program("behavior: captain"));
    ASSERT_EQ(refusal(migration), "");
    EXPECT_THAT(migration->message(), HasSubstr("squad"));
    EXPECT_EQ(garrison.world.leader(garrison.men[0]), Agent{});
}

TEST(Neighbours, TakeNoMemoryInAReload) {
    struct Counter final : Allocator {
        void* allocate(std::size_t size, std::size_t alignment) override {
            bytes += size;
            return ::operator new(size, std::align_val_t(alignment));
        }
        void deallocate(void* memory, std::size_t /*size*/, std::size_t alignment) override {
            ::operator delete(memory, std::align_val_t(alignment));
        }
        std::size_t bytes = 0;
    };
    const Program boss = program("behavior: boss\nvars: {x: 0}");
    const auto bytes_beside = [&](std::size_t count) {
        Counter counter;
        Troop crowd("vars: {x: 0}\nupdate: x += 1", count, {.allocator = &counter});
        static_cast<void>(*crowd.world.add(boss)->spawn());
        crowd.tick();
        counter.bytes = 0;
        EXPECT_EQ(refusal(crowd.world.reload(boss)), "");
        return counter.bytes;
    };
    EXPECT_EQ(bytes_beside(20'000), bytes_beside(10));
}

}  // namespace
}  // namespace formic::testing
