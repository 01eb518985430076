// Claims, `finally`, `wait_for` and their kin in Lua.
#include "lua/scripted.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(LuaTrees, StringsAloneGiveTheSameBitsAsYaml) {
    const auto story_of = [](const Program& program) {
        World world({.seed = 3});
        Population& agents = *world.add(program);
        const Agent agent = *agents.spawn();
        std::vector<std::uint64_t> hashes;
        for (int i = 0; i < 40; ++i) {
            if (i % 5 == 0) *agents.send(agent, *agents.event("bell"));
            *world.tick(0.25);
            hashes.push_back(world.hash());
        }
        EXPECT_GT(agents.get(agent, "a.jog.run")->as<float>(), 0);
        return hashes;
    };
    EXPECT_EQ(story_of(lua_program(R"lua(return {behavior = "b", resources = {lane = {capacity = 1}},
        enums = {flat = {"no", "yes"}}, vars = {n = 0}, events = {bell = {}},
        curves = {f = {piecewise = {{0, 1}, {9, 0}}}, g = {logistic = vec2(0, 9), steepness = 4}},
        trees = {jog = {vars = {run = 0, repeat_ = "flat"},
                        tree = {sequence = {{run = "run += 1; repeat_ = 'yes'"}, {wait = 1}}, memory = true}}},
        initial = "a",
        states = {
          a = {defer = {"bell"}, transitions = {{after = 1, to = "b"}},
               tree = {fall_through = true, best = {{score = "f(n)", fail = {}},
                   {score = "g(n)", claim = {subtree = "jog"}, of = "lane", priority = 2, patience = 1,
                    finally = "n += 1"}}}},
          b = {on = {done = "a"},
               tree = {needs = "first", parallel = {{wait_for = "bell", when = "n > 0", run = "n += 2"}, {wait = 9}}}},
        }})lua")),
              story_of(program(R"(
behavior: b
resources: {lane: 1}
enums: {flat: [no, yes]}
vars: {n: 0}
events: {bell: }
curves: {f: {piecewise: [[0, 1], [9, 0]]}, g: {logistic: [0, 9], steepness: 4}}
trees:
  jog: {vars: {run: 0, repeat_: flat}, tree: {sequence: [do: run += 1; repeat_ = 'yes', wait: 1], memory: true}}
states:
  a:
    defer: bell
    transitions: [{after: 1, to: b}]
    tree:
      fall_through: true
      best:
        - {score: f(n), fail: }
        - {score: g(n), claim: {subtree: jog}, of: lane, priority: 2, patience: 1, finally: n += 1}
  b:
    on: {done: a}
    tree: {needs: first, parallel: [{wait_for: bell, when: n > 0, do: n += 2}, wait: 9]}
)")));
}

TEST(LuaTrees, FunctionsPickAndReadTheEventOfAWaitFor) {
    Scripted one(R"lua(return {vars = {gold = 0}, events = {paid = {sum = "float"}},
        tree = {wait_for = "paid", when = function(self) return self.event.sum > 1 end,
                run = function(self) self.gold = self.event.sum end,
                finally = function(self) print("thanks") end}})lua");
    EXPECT_EQ(one.tick(), "");
    for (const int sum : {1, 5, 7})
        *one.population.send(one.agent, *one.population.event("paid"), {{"sum", sum}});
    EXPECT_EQ(one.tick(), "");
    EXPECT_EQ(one.get("gold"), 5);
    EXPECT_EQ(one.log(), "thanks");
}

TEST(LuaTrees, AFinallyRunsOnceHoweverItsNodeStops) {
    const char* const lua = R"lua(return {events = {stop = {}}, initial = "a", states = {
        a = {on = {stop = "b"}, tree = {wait = 9, finally = function(self) print("down"); self:transition("c") end}},
        b = {}, c = {}}})lua";
    Scripted halted(lua);
    halted.tick();
    halted.send("stop");
    EXPECT_EQ(halted.tick(), "");
    EXPECT_EQ(halted.log(), "down");
    EXPECT_EQ(halted.states(), "c");

    Scripted despawned(lua);
    despawned.tick();
    *despawned.population.despawn(despawned.agent);
    EXPECT_EQ(despawned.tick(), "");
    EXPECT_EQ(despawned.log(), "down");
}

TEST(LuaTrees, AFunctionThatFailsFaultsItsAgentWithItsLine) {
    for (const std::string node : {"succeed = {}, finally =", "claim = 'fail', of = 'r', priority ="}) {
        Scripted one("return {resources = {r = 1}, tree = {" + node + "\nfunction() error('oh') end}}");
        EXPECT_THAT(one.tick(), ::testing::AllOf(HasSubstr("test.lua:2"), HasSubstr("oh")));
    }
}

TEST(LuaTrees, FunctionsGiveAPriorityAndAPatienceAndCountFreePlaces) {
    const SourceText bed{"bed.yaml", "resources: {sleepers: 2}"};
    World world;
    Population& beds = *world.add(*load_text(bed));
    Population& guests = *world.add(lua_program(R"lua(return {
        inputs = {bed = "agent<bed>", rank = 0}, vars = {asleep = false, left = 0, own = 0}, resources = {hands = 2},
        update = function(self) self.left, self.own = self.bed:free("sleepers"), self:free("hands") end,
        tree = {claim = {{run = "asleep = true"}, {claim = {wait = 9}, of = "hands"}}, of = "bed.sleepers",
                priority = function(self) return self.rank end, patience = function() return 5 end}})lua",
                                                {&bed, 1}));
    const Agent inn = *beds.spawn();
    std::vector<Agent> all;
    for (const int rank : {1, 3, 2}) all.push_back(*guests.spawn({{"bed", inn}, {"rank", rank}}));
    const auto after_tick = [&](std::string_view name) {
        *world.tick(0.25);
        std::vector<Value> values;
        values.reserve(all.size());
        for (const Agent guest : all) values.push_back(*guests.get(guest, name));
        return values;
    };
    EXPECT_EQ(after_tick("left"), std::vector<Value>(3, 2.0F));
    EXPECT_EQ(after_tick("asleep"), (std::vector<Value>{false, true, true}));
    EXPECT_EQ(after_tick("own"), (std::vector<Value>{2.0F, 1.0F, 1.0F}));
    *beds.set(inn, "sleepers", 7);
    EXPECT_EQ(after_tick("left"), std::vector<Value>(3, 4.0F));
    *beds.despawn(inn);
    EXPECT_EQ(after_tick("left"), std::vector<Value>(3, 0.0F));
}

TEST(LuaTrees, StringsBesideFunctionsReadAndResetCooldowns) {
    Scripted one(R"lua(return {vars = {blows = 0},
        functions = {wants_to = {returns = "bool", value = function(self) return self.blows < 3 end}},
        tree = {sequence = {{check = "ready(slam) and wants_to()"},
                            {id = "slam", cooldown = "succeed", for_ = 9,
                             finally = {"reset slam", function(self) self.blows = self.blows + 1 end}}}}})lua");
    EXPECT_EQ(one.tick(5), "");
    EXPECT_EQ(one.get("blows"), 3);
}

TEST(LuaTrees, MistakesAreNamed) {
    EXPECT_THAT(lua_error("return {tree = {claim = 'fail', of = function() end}}"),
                HasSubstr("test.lua:1:38: error: 'of' names a resource"));
    EXPECT_THAT(lua_error("return {tree = {wait_for = function() end}}"), HasSubstr("found a function"));
    EXPECT_THAT(lua_error("return {defer = function() end}"), HasSubstr("found a function"));
    EXPECT_THAT(lua_error("return {curves = {f = {linear = {0, 0/0}}}}"), HasSubstr("from -1e30 to 1e30"));
    EXPECT_THAT(
        Scripted("return {resources = {hands = 2}, update = function(self) self:free('hand') end}").tick(),
        HasSubstr("has no resource 'hand'; did you mean 'hands'?"));
}

}  // namespace
}  // namespace formic::testing
