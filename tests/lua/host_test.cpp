// Host functions in Lua, and Lua that calls the host.
#include <formic/lua.hpp>

#include "lua/scripted.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view porter = R"(
behavior: porter
inputs: {x: 0}
vars: {luck: 0, pokes: 0}
events: {poke: {n: 0}, stop: }
host:
  roll: {query: [vec2, symbol], returns: float}
  walk: {task: [float]}
on: {poke: {do: pokes += event.n}}
states:
  go:
    enter: luck = roll(vec2(1, 2), 'dice')
    tree: {task: walk(3)}
    on: {done: there, failed: lost, stop: lost}
  there:
  lost:
)";

constexpr std::string_view porters_game = R"(return {
  roll = function(self, at, kind) return at.y + #kind + math.random() end,
  walk = {start = function(self, goal) if self.x < 0 then return false end self:send(self, "poke", {n = goal}) end,
          update = function(self, dt)
            assert(self.x < 100, "too far")
            self.x = self.x + dt
            if self.x >= 3 then return true end
          end,
          halt = function(self) self.x = -1 end}})";

TEST(LuaHost, AFileSuppliesQueriesAndTasksAndIsReplayed) {
    const TemporaryFolder folder;
    World world;
    Population& porters = *world.add(program(porter));
    *bind_lua_text(world, {"game.lua", porters_game});
    *world.record(folder / "run.rec");
    std::vector<Agent> agents;
    for (const int x : {0, -5, 100, 0}) agents.push_back(*porters.spawn({{"x", x}}));
    *world.tick(1);
    *porters.send(agents[3], *porters.event("stop"));
    EXPECT_THAT(world.tick(1).error().message(),
                HasSubstr("game.lua:5: error: porter#2 has faulted in 'go': too far"));
    for (int i = 0; i < 3; ++i) *world.tick(1);
    EXPECT_EQ(states_of(porters, agents[0]), "there");
    EXPECT_EQ(*porters.get(agents[0], "pokes"), Value(3.0F));
    EXPECT_THAT(porters.get(agents[0], "luck")->as<float>().value(), ::testing::FloatNear(6.5F, 0.5F));
    EXPECT_NE(*porters.get(agents[0], "luck"), *porters.get(agents[1], "luck"));
    EXPECT_EQ(states_of(porters, agents[1]), "lost");
    EXPECT_EQ(*porters.get(agents[3], "x"), Value(-1.0F));

    *world.stop_recording();
    Replay replay = *Replay::open(folder / "run.rec");
    while (!replay.finished()) *replay.step();
    EXPECT_EQ(replay.world().hash(), world.hash());
}

TEST(LuaHost, ATaskKeepsItsDataAndTakesANewToken) {
    constexpr std::string_view game = R"(local token return {roll = function() return 0 end, walk = {
        data = {steps = 0},
        start = function(self, goal, data) data.goal, token = goal, self:task_token() end,
        load = function(self) token = self:task_token() end,
        update = function(self, dt, data)
          data.steps = data.steps + dt
          if data.steps == data.goal then token:succeed() end
        end}})";
    std::vector<std::byte> save;
    for (const bool loads : {false, true}) {
        World world;
        Population& porters = *world.add(program(porter));
        *bind_lua_text(world, {"game.lua", game});
        const Agent agent = *porters.spawn();
        if (loads) *world.load_bytes(save);
        while (world.ticks() < 3) *world.tick(1);
        save = *world.save_bytes();
        *world.tick(1);
        EXPECT_EQ(states_of(porters, agent), "go");
        *world.tick(1);
        EXPECT_EQ(states_of(porters, agent), "there");
    }
}

TEST(LuaHost, TasksReturnValuesAndAreReplayed) {
    const TemporaryFolder folder;
    World world;
    Population& finders = *world.add(*load_text({"finder.lua", R"lua(return {
        vars = {place = "vec2", ware = "symbol"},
        host = {look = {task = {}, returns = "vec2"}, ask = {task = {}, returns = "symbol"}},
        tree = {sequence = {{task = "place = look()"}, {task = "ware = ask()"}, {wait = "9s"}}}})lua"}));
    *bind_lua_text(world, {"game.lua", R"(return {
        look = {update = function() return true, {x = 1, y = 2} end},
        ask = {start = function(self) self:task_token():succeed("gold") end}})"});
    *world.record(folder / "run.rec");
    const Agent agent = *finders.spawn();
    for (int i = 0; i < 3; ++i) *world.tick(1);
    EXPECT_EQ(*finders.get(agent, "place"), Value(Vec2{1, 2}));
    EXPECT_EQ(*finders.get(agent, "ware"), Value(Symbol("gold")));

    *world.stop_recording();
    Replay replay = *Replay::open(folder / "run.rec");
    while (!replay.finished()) *replay.step();
    EXPECT_EQ(replay.world().hash(), world.hash());
    EXPECT_EQ(replay.world().text(Symbol("gold")), "gold");
}

TEST(LuaHost, AWrongFileIsRefused) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"return {rol = print}", "no behaviour here has a host function 'rol'; did you mean 'roll'?"},
        {"return {roll = 1}", "'roll' needs a function"},
        {"return {walk = print}", "as it is a task"},
        {"return {walk = {stop = print}}", "has 'stop'"},
        {"return 1", "must end with"},
    };
    for (const auto& [lua, message] : cases) {
        World world;
        static_cast<void>(world.add(program(porter)));
        EXPECT_THAT(bind_lua_text(world, {"game.lua", lua}).error().message(), HasSubstr(message));
    }
    World world;
    EXPECT_THAT(bind_lua(world, "missing.lua").error().message(), HasSubstr("missing.lua"));
}

TEST(LuaHost, EachCallHasItsOwnLimit) {
    World world;
    Population& crowd = *world.add(program("inputs: {n: 0}\nhost: {work: {action: []}}\nupdate: work()"));
    *bind_lua_text(world, {"game.lua", "return {work = function(self) for _ = 1, self.n do end end}"});
    for (const float n : {4e6F, 4e6F, 1e9F, 4e6F}) static_cast<void>(crowd.spawn({{"n", n}}));
    EXPECT_FALSE(world.tick(1));
    ASSERT_EQ(world.faults().size(), 1U);
    EXPECT_EQ(world.faults()[0].agent.row, 2U);
}

TEST(LuaHost, RandomNumbersDependOnNoOtherAgent) {
    const auto last_draw = [](std::uint64_t seed, int ticks, bool pausing) {
        World world({.seed = seed});
        Population& crowd = *world.add(
            program("vars: {n: 0}\nhost: {roll: {query: [], returns: float}}\nupdate: n = roll()"));
        *bind_lua_text(world, {"game.lua", "return {roll = function() return math.random() end}"});
        *crowd.set_paused(*crowd.spawn(), pausing);
        const Agent agent = *crowd.spawn();
        while (ticks-- > 0) *world.tick(1);
        return *crowd.get(agent, "n");
    };
    EXPECT_EQ(last_draw(1, 2, true), last_draw(1, 2, false));
    EXPECT_NE(last_draw(1, 2, false), last_draw(2, 1, false));
}

TEST(LuaHost, AHookCallsTheHost) {
    Scripted one(R"(return {vars = {n = 0}, host = {twice = {query = {"float"}, returns = "float"}},
                            update = function(self) self.n = self:twice(self.n + 1) end})");
    *one.population.bind("twice", [](Agent, float n) { return 2 * n; });
    EXPECT_EQ(one.tick(2), "");
    EXPECT_EQ(one.get("n"), 6);
    Scripted unbound(R"(return {host = {act = {action = {}}}, update = function(self) self:act() end})");
    EXPECT_THAT(unbound.tick(), HasSubstr("the host function 'act' is not bound"));
}

}  // namespace
}  // namespace formic::testing
