// What a behaviour's functions can do, and what stops them.
#include "lua/scripted.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

std::string updating(std::string_view lua) {
    return R"(return {behavior = "b", params = {pace = 2}, inputs = {dist = 5}, globals = {night = true},
      vars = {n = 0, i = "int", on = false, at = vec2(1, 2), mood = "calm", friend = "agent<b>", any = "agent"},
      events = {hit = {damage = 1, from = "vec3"}}, update = function(self, dt)
)" + std::string(lua) +
           "\nend}";
}

TEST(LuaHooks, ReadAndWriteEveryType) {
    Scripted one(updating(R"(
        self.n = self.pace * self.dist * dt + self.time_in_state
        self.i, self.on = self.i + 7, self.night
        self.at = -(self.at + {x = 1, y = 1}) * 2
        self.mood = self.mood .. "er"
        assert(self.friend == nil and self.event == nil and self:alive() and vec2(3, 4):length() == 5)
        self.friend = self
        assert(rawequal(self.friend, self)))"));
    EXPECT_EQ(one.tick(), "");
    EXPECT_EQ(one.get("n"), 11.0F / 64);
    EXPECT_EQ(one.get<int>("i"), 7);
    EXPECT_TRUE(one.get<bool>("on"));
    EXPECT_EQ(one.get<Vec2>("at"), (Vec2{-4, -6}));
    EXPECT_EQ(one.world.text(one.get<Symbol>("mood")), "calmer");
    EXPECT_EQ(one.get<Agent>("friend"), one.agent);
}

TEST(LuaHooks, MistakesFaultWithTheirLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"self.mod = 1", "has no param, input or var 'mod'; did you mean 'mood'?"},
        {"self.n = '1'", "'n' has the type float, and cannot take a string"},
        {"self.i = 0.5", "'i' is an int, which cannot hold 0.5"},
        {"self.at = vec3(1, 2, 3)", "'at' has the type vec2"},
        {"self.at.x = 3", "a vector cannot be changed"},
        {"self.dist = 1", "only the host writes 'dist'"},
        {"self.transition('a')", "call a method with ':'"},
        {"self:send(self, 'hit', {damag = 1})", "did you mean 'damage'?"},
        {"self:send(self, 'hit', nil, 2)", "such as {delay = 2}, not a number"},
        {"self:send(self, 'hit', nil, {after = 2})", "no option 'after'"},
        {"self:send('hit')", "expected an agent"},
        {"self:emit('hitt')", "did you mean 'hit'?"},
        {"self.friend.n = 1", "attempt to index a nil value"},
        {"self:pop()", "'pop' with nothing pushed"},
        {"error(setmetatable({}, {__tostring = function() return 'mine' end}))", "mine"},
        {"error({})", "it raised a table"},
        {"math.random(2, 1)", "a range for a random number"},
        {"while true do end", "too many instructions"},
        {"while true do pcall(function() while true do end end) end", "too many instructions"},
        {"xpcall(error, function() while true do end end)", "too many instructions"},
        {"local function f() return 1 + f() end f()", "stack overflow"},
    };
    for (const auto& [lua, message] : cases) {
        Scripted one(updating(lua));
        const std::string fault = one.tick();
        EXPECT_THAT(fault, ::testing::StartsWith("test.lua:4: error: b#0 has faulted: ")) << lua;
        EXPECT_THAT(fault, ::testing::AllOf(HasSubstr(message), HasSubstr("stack traceback:"))) << lua;
        EXPECT_EQ(one.population.status(one.agent), AgentStatus::Faulted);
    }
}

TEST(LuaHooks, OneAgentsFaultLeavesTheOthersRunning) {
    World world;
    Population& crowd = *world.add(lua_program(updating(R"(
        if self.dist == 1 then error("one") end
        if self.dist == 2 then local s = "x" while true do s = s .. s end end
        while self.dist == 3 do end
        self.n = self.n + 1)")));
    const std::vector<Agent> agents = *crowd.create(2000);
    for (const Agent agent : agents)
        *crowd.set(agent, "dist",
                   agent.row < 3 ? static_cast<int>(agent.row) : 3 + static_cast<int>(agent.row % 2));
    EXPECT_FALSE(world.tick(1));
    EXPECT_EQ(world.faults().size(), 2 + 998U);
    EXPECT_THAT(world.faults()[1].diagnostic.text, HasSubstr("not enough memory"));
    EXPECT_TRUE(world.tick(1));
    EXPECT_EQ(*crowd.get(agents.back(), "n"), Value(2.0F));
}

TEST(LuaHooks, OthersAreReadAsTheyWereWhenTheTickBegan) {
    World world;
    Population& pair = *world.add(lua_program(updating("self.n = self.friend.n + 1")));
    const std::vector<Agent> agents = *pair.create(2);
    *pair.set(agents[0], "friend", agents[1]);
    *pair.set(agents[1], "friend", agents[0]);
    *pair.set(agents[0], "n", 10);
    *world.tick(1);
    EXPECT_EQ(*pair.get(agents[0], "n"), Value(1.0F));
    EXPECT_EQ(*pair.get(agents[1], "n"), Value(11.0F));
    *pair.despawn(agents[1]);
    *world.tick(1);
    EXPECT_EQ(*pair.get(agents[0], "n"), Value(1.0F));
}

TEST(LuaHooks, SendRaiseEmitAndDespawn) {
    Scripted one(R"(return {events = {hit = {damage = 1, why = "fall"}, ouch = {hp = 0}, gone = {}},
      enter = {function(self)
        self:send(self, "hit", {damage = 4}, {delay = 2 / 64})
        self:send(self, "gone", nil, {delay = 1 / 64})
        self:send(nil, "hit")
      end, "cancel gone"},
      on = {hit = {run = function(self)
              print(self.event.name, self.event.damage, self.event.why, self.event.sender == self)
              self:raise("ouch", {hp = 6})
            end},
            gone = {run = "log 'gone'"},
            ouch = {run = function(self) self:emit("ouch", {hp = self.event.hp}) self:despawn() end}}})");
    one.tick();
    EXPECT_EQ(one.log(), "");
    one.tick();
    EXPECT_EQ(one.log(), "hit 4 fall true");
    ASSERT_EQ(one.world.emitted().size(), 1U);
    EXPECT_EQ(one.world.emitted()[0].fields[0].value, Value(6.0F));
    EXPECT_FALSE(one.population.alive(one.agent));
}

TEST(LuaHooks, RandomNumbersAreTheAgentsOwn) {
    const auto drawn = [](const Program& behavior) {
        World world({.seed = 9});
        Population& crowd = *world.add(behavior);
        const Agent last = crowd.create(5)->back();
        for (int i = 0; i < 3; ++i) *world.tick(1);
        return *crowd.get(last, "n");
    };
    EXPECT_EQ(drawn(lua_program(updating("self:random(6) self.n = math.random()"))),
              drawn(program("vars: {n: 0, m: 0}\nupdate: [m = random(), n = random()]")));
}

TEST(LuaHooks, FunctionsGiveDurationsAndScores) {
    Scripted one(R"(return {initial = "a", states = {b = {}, c = {}, a = {transitions = {
        {after = function() return 3 / 64 end, best = {b = 1, c = function() return 2 end}}}}}})");
    one.tick(2);
    EXPECT_EQ(one.states(), "a");
    one.tick();
    EXPECT_EQ(one.states(), "c");
}

constexpr std::string_view wanderer = R"(return {behavior = "b", vars = {n = 0, mood = "calm"}, initial = "a",
    events = {poke = {}}, on = {poke = {run = "n += 1"}}, states = {
    a = {update = function(self) if math.random() < 0.3 then self:push("b") end end},
    b = {update = function(self)
      self.n, self.mood = self.n + math.random(STEP), "mood " .. math.random(3)
      self:send(self, "poke", nil, {delay = 2})
      if math.random() < 0.3 then self:pop() end
    end}}})";

Program wanderer_with(std::string_view step) {
    std::string text(wanderer);
    return lua_program(text.replace(text.find("STEP"), 4, step));
}

TEST(LuaHooks, SurviveRollbackSavesAndReplay) {
    const TemporaryFolder folder;
    World world({.seed = 2, .threads = 2});
    static_cast<void>(world.add(wanderer_with("6"))->create(40));
    const auto run = [&] {
        for (int i = 0; i < 20; ++i) *world.tick(1);
        return world.hash();
    };
    *world.record(folder / "run.rec", {.keyframe_interval = 7});
    run();
    *world.stop_recording();
    Snapshot snapshot;
    *world.snapshot(snapshot);
    const std::vector<std::byte> save = *world.save_bytes();
    const std::uint64_t later = run();
    *world.restore(snapshot);
    EXPECT_EQ(run(), later);
    *world.load_bytes(save);
    EXPECT_EQ(run(), later);

    Replay replay = *Replay::open(folder / "run.rec");
    while (!replay.finished()) *replay.step();
    Replay edited = *Replay::open(folder / "run.rec", std::array{wanderer_with("60")});
    while (edited.step()) {
    }
    EXPECT_EQ(edited.difference().value().variable, "n");
}

TEST(LuaHooks, AReplaySeeksWithTheUpvalues) {
    const TemporaryFolder folder;
    Scripted one(R"(local seen = {} return {vars = {n = 0}, update = function(self)
                      seen[#seen + 1] = self self.n = #seen end})");
    one.tick(3);
    *one.world.record(folder / "run.rec", {.keyframe_interval = 4});
    one.tick(10);
    *one.world.stop_recording();
    Replay replay = *Replay::open(folder / "run.rec");
    for (const int tick : {12, 5, 13}) {
        *replay.seek(tick);
        EXPECT_EQ(*replay.world().find(one.agent)->get(one.agent, "n"), Value(static_cast<float>(tick)));
    }
    EXPECT_EQ(replay.world().hash(), one.world.hash());
}

TEST(LuaHooks, AReloadKeepsTheDataAndTheUpvalues) {
    const auto counter = [](std::string_view vars, std::string_view step) {
        return "local calls = 0 return {vars = {" + std::string(vars) +
               "}, update = function(self)\n"
               "calls = calls + 1 self.calls, self.n = calls, self.n + " +
               std::string(step) + " end}";
    };
    Scripted one(counter("n = 0, calls = 0", "1"));
    one.tick(3);
    *one.world.reload(lua_program(counter("step = 10, calls = 0, n = 0", "self.step")));
    EXPECT_EQ(one.tick(), "");
    EXPECT_EQ(one.get("n"), 13);
    EXPECT_EQ(one.get("calls"), 4);
}

}  // namespace
}  // namespace formic::testing
