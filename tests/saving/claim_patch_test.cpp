// What a patch does to claims. A tick is 0.25 s.
#include <array>

#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Three wolves and a hero. Each wolf `bites` in every tick in which that step of its tree is driven.
class PatchedClaims : public ::testing::TestWithParam<std::string_view> {
protected:
    struct Version {
        std::string tree;
        std::string resources = "attackers: 1, watchers: 3";
        std::string prey = "prey: agent<hero>";
    };

    static std::string claim(const std::string& settings, const std::string& child = bite) {
        return "{claim: " + child + ", " + settings + "}";
    }

    /// The last wolf asks first, and the first wolf last.
    void begin(const Version& version) {
        make_world(version);
        const Agent hero = *world_->find("hero")->spawn();
        wolves_ = *wolves().create(3);
        for (const Agent wolf : wolves_) {
            *wolves().set(wolf, "prey", hero);
            *wolves().set_paused(wolf, true);
        }
        for (const std::size_t wolf : {2, 1, 0}) {
            *wolves().set_paused(wolves_[wolf], false);
            ticks(1);
        }
    }
    std::string change_to(const Version& version) {
        if (GetParam() == "Reload") return world_->reload(programs(version))->message();
        const std::vector<std::byte> bytes = *world_->save_bytes();
        make_world(version);
        return world_->load_bytes(bytes)->message();
    }
    /// Who bites in each tick, such as `2,01,`.
    std::string ticks(int count) {
        std::string biters;
        for (int i = 0; i < count; ++i) {
            for (const Agent wolf : wolves_) *wolves().set(wolf, "bites", false);
            *world_->tick(0.25);
            for (const Agent wolf : wolves_)
                biters += *wolves().get(wolf, "bites") == Value(true) ? std::to_string(wolf.row) : "";
            biters += ',';
        }
        return biters;
    }
    Population& wolves() { return *world_->find("wolf"); }

    /// It takes four ticks.
    static constexpr const char* bite = "{parallel: [wait: 0.75s, repeat: {do: bites = true}], needs: first}";
    static constexpr const char* as_before = "2,2,1,1,1,1,0,";

private:
    static std::array<Program, 2> programs(const Version& version) {
        const std::string hero = "behavior: hero\nresources: {" + version.resources + "}";
        const std::string wolf = "behavior: wolf\nvars: {bites: false, other: agent<hero>, " + version.prey +
                                 "}\ntree: " + version.tree;
        const std::array<SourceText, 1> others{{{"hero.yaml", hero}}};
        return {program(hero), *load_text({"wolf.yaml", wolf}, others)};
    }
    void make_world(const Version& version) {
        world_ = std::make_unique<World>();
        for (const Program& behavior : programs(version)) ASSERT_TRUE(world_->add(behavior));
    }

    std::unique_ptr<World> world_;
    std::vector<Agent> wolves_;
};
INSTANTIATE_TEST_SUITE_P(BothWays, PatchedClaims, both_ways, by_way);

TEST_P(PatchedClaims, KeepTheirGrantsAndTheirPlacesInTheQueue) {
    const std::string plain = claim("of: prey.attackers");
    for (const std::string& tree :
         {plain, "{sequence: [wait: 9s, " + plain + "]}", claim("of: prey.attackers, patience: 9s")}) {
        begin({plain});
        EXPECT_THAT(change_to({tree}), Not(HasSubstr("reset")));
        EXPECT_EQ(ticks(7), as_before) << tree;
    }
}

TEST_P(PatchedClaims, KeepThemThroughRenamings) {
    begin({claim("of: prey.attackers")});
    EXPECT_THAT(change_to({claim("of: foe.tokens"), "tokens: {capacity: 1, renamed_from: attackers}",
                           "foe: {type: agent<hero>, renamed_from: prey}"}),
                Not(HasSubstr("reset")));
    EXPECT_EQ(ticks(7), as_before);
}

TEST_P(PatchedClaims, ForgetAPriorityThatIsNoLongerWritten) {
    for (const char* const around : {"", "succeed, "}) {
        begin({"{sequence: [" + claim("of: prey.attackers, priority: time_in_state") + "]}"});
        change_to({"{sequence: [" + std::string(around) + claim("of: prey.attackers") + "]}"});
        EXPECT_EQ(ticks(7), as_before);
    }
}

TEST_P(PatchedClaims, ThatNameAnotherResourceWaitForIt) {
    begin({claim("of: prey.attackers, id: turn")});
    EXPECT_THAT(change_to({claim("of: prey.watchers, id: turn")}),
                HasSubstr("stopped 'claim: prey.attackers'), for 3 agents"));
    EXPECT_EQ(ticks(2), ",012,");
    change_to({claim("of: other.watchers, id: turn")});
    EXPECT_EQ(ticks(3), ",,,");
}

TEST_P(PatchedClaims, ThatAreDroppedGiveTheResourceBack) {
    begin({claim("of: prey.attackers")});
    change_to({"{timeout: " + claim("of: prey.attackers", "{do: bites = true}") + ", after: 9s}"});
    EXPECT_EQ(ticks(4), ",0,1,2,");
}

TEST_P(PatchedClaims, ThatAreNewLetNoRunningChildGoOnWithoutTheResource) {
    begin({"{repeat: {do: bites = true}}"});
    change_to({claim("of: prey.attackers", "{repeat: {do: bites = true}}")});
    EXPECT_EQ(ticks(3), ",0,0,");
}

TEST_P(PatchedClaims, BeyondALoweredCapacityWaitAgain) {
    begin({claim("of: prey.attackers"), "attackers: 3"});
    change_to({claim("of: prey.attackers"), "attackers: 1"});
    EXPECT_EQ(ticks(6), "2,2,0,0,0,0,");
}

class PatchedHolder : public Versions {
protected:
    static std::string holder(const std::string& tree, const std::string& machines = "") {
        return "resources: {beds: 1, keys: 1}\n" + with_tree(tree, machines);
    }
    /// Has the agent hold the bed, and lose it.
    void lose_bed(const std::string& body) {
        begin(body).ticks(2);
        now->set("beds", 0);
        now->tick();
    }
};
INSTANTIATE_TEST_SUITE_P(BothWays, PatchedHolder, both_ways, by_way);

TEST_P(PatchedHolder, GoesOnWithTheChildOfARemovedClaim) {
    begin(holder("{claim: {task: job('a')}, of: beds}")).ticks(2);
    EXPECT_EQ(change_to(holder("{task: job('a')}")), "");
    EXPECT_EQ(now->tick(), "a");
}

TEST_P(PatchedHolder, HaltsThatChildIfItIsSuspended) {
    lose_bed(holder("{claim: [do: note('lie'), task: job('a')], of: beds}"));
    EXPECT_EQ(change_to(holder("{sequence: [do: note('lie'), task: job('a')]}")), "halt:a");
    EXPECT_EQ(now->tick(), "start:a");
}

TEST_P(PatchedHolder, ResumesASuspendedChildWhoseTimerHasStoodStill) {
    const auto nap = [](const std::string& length) {
        return holder("{claim: {parallel: [wait: " + length + ", task: job('a')], needs: first}, of: beds}");
    };
    lose_bed(nap("1s"));
    now->ticks(8);
    EXPECT_EQ(change_to(nap("0.5s")), "");
    now->set("beds", 1);
    EXPECT_EQ(now->ticks(2), "resume:a a,a halt:a done,");
}

TEST_P(PatchedHolder, EntersAParkedMachineAnewOnceItHasTheResource) {
    const std::string machines = "{sleep: {enter: note('enter'), exit: note('exit')}}";
    lose_bed(holder("{claim: {machine: sleep}, of: beds}", machines));
    EXPECT_EQ(change_to(holder("{claim: [machine: sleep, wait: 1s], of: beds}", machines)), "");
    EXPECT_EQ(now->tick(), "");
    now->set("beds", 1);
    EXPECT_EQ(now->tick(), "enter");
}

}  // namespace
}  // namespace formic::testing
