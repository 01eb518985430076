// Reading a Lua file as a behaviour.
#include "lua/scripted.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(LuaReader, StringsAloneGiveTheSameBitsAsYaml) {
    const auto hash_of = [](const Program& program) {
        World world({.seed = 3});
        static_cast<void>(world.add(program)->create(50));
        for (int i = 0; i < 100; ++i) *world.tick(1.0 / 16);
        return world.hash();
    };
    EXPECT_EQ(hash_of(lua_program(
                  R"lua(return {behavior = "b", vars = {z = 0, a = {1, 2}, m = "calm"}, initial = "idle",
        states = {idle = {transitions = {{after = 0.5, random = {walk = 3, idle = 1}, run = "z += 1"}}},
                  walk = {tree = {repeat_ = {cooldown = {run = "a.x += random()"}, for_ = "1s"}, times = 3},
                          on = {failed = "idle"}}}})lua")),
              hash_of(program(R"(
behavior: b
vars: {z: 0, a: [1, 2], m: "calm"}
states:
  idle: {transitions: [{after: 0.5, random: {walk: 3, idle: 1}, do: z += 1}]}
  walk: {tree: {repeat: {cooldown: {do: a.x += random()}, for: 1s}, times: 3}, on: {failed: idle}}
)")));
}

TEST(LuaReader, ErrorsPointAtTheirPlace) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"return {vars = {hp = 1},\n  update = 'hp = hpp + 1'}", "test.lua:2:18: error: unknown name 'hpp'"},
        {"local s = {\n  entr = 'x'} -- {\nreturn {states = {a = s}}",
         "test.lua:2:3: error: unknown key 'entr'"},
        {"return {states = {a = {}, b = {}}}", "test.lua:1:9: error: a Lua table has no first key"},
        {"return {transitions = {{when = 'true', to = chase}}}", "test.lua:1:45: error: 'chase' is nil"},
        {"local h = {} return {transitions = {{after = 1, when = h.seez, pop = true}}}", "'h.seez' is nil"},
        {"return {enter = {'log 1', missing}}", "'missing' is nil"},
        {"local function make() return {initial = idle} end return make()", "'idle' is nil"},
        {"for _ in pairs{[type] = 1, [next] = 2} do end", "functions of the library have no order"},
        {"table.move({}, 1, 1 << 40, 2)", "at most 10,000,000"},
        {"return {vars = {a = 1, a = 2}}", "test.lua:1:24: error: the key 'a' is given twice"},
        {"return {vars = {a = 'flaot'}}", "did you mean 'float'"},
        {"return {vars = {'a', b = 1}}", "both keys and items"},
        {"return {update = {'log 1', nil, 'log 2'}}", "item 2 of this list is nil"},
        {"return {initial = print}", "found a function"},
        {"return {vars = setmetatable({}, {__index = {a = 1}})}", "has a metatable"},
        {"return {transitions = {{after = 1, run = 'log 1', ['do'] = 'log 2'}}}", "is given already"},
        {"return {fuzzy = {f = {inputs = {a = {}, b = {}}}}}", "the order counts here"},
        {"local t = {} t.states = {a = t} return t", "or one holds itself"},
        {"local t = {1} for _ = 1, 40 do t = {t, t} end return {update = t}", "more than 1000000 values"},
        {"return {vars = {цель = 1}}", "write such a key as [\"name\"]"},
        {"\nreturn {a = }", "test.lua:2: error: unexpected symbol near '}'"},
        {"\n\nerror('no')", "test.lua:3: error: no"},
        {"local t = {}", "must end with 'return {...}'"},
        {"return {}", "the table is empty"},
        {"while true do end", "too many instructions"},
        {"local s = 'x' while true do s = s .. s end", "not enough memory"},
        {"return {vars = {a = math.random()}}", "only in a function"},
        {"\x1bLua", "error"},
    };
    for (const auto& [lua, message] : cases) EXPECT_THAT(lua_error(lua), HasSubstr(message)) << lua;
}

TEST(LuaReader, BracesInStringsCommentsAndCallsAreLeftAlone) {
    Scripted one(
        "\xEF\xBB\xBF--[==[ { ]] ]==]\r\nlocal function same(t) local a, b = t, '}' return a or b end\r\n"
        "return same{vars = {m = \"\\\"{\"; n = #{1, 2}}, states = {['покой'] = {}}, enter = [[\r\nn += "
        "1\r\nn *= 2]]}");
    EXPECT_EQ(one.get("n"), 6);
    EXPECT_EQ(one.get<Symbol>("m"), Symbol("\"{"));
    EXPECT_EQ(one.states(), "покой");
}

TEST(LuaReader, PartsCanBeOptional) {
    EXPECT_EQ(lua_error(R"(#!/usr/bin/env lua
        local function state(enter, more) return {enter = enter, update = more.update} end
        local none = {}
        return {exit = none.exit or nil, states = {a = state(nil, {update = "log 1"})}})"),
              "");
}

TEST(LuaReader, TheFileHasNoWayOut) {
    EXPECT_EQ(lua_error(R"(
        assert(not (io or os or require or package or debug or dofile or loadfile or string.dump))
        assert(select(2, load("\27Lua")):find("binary"))
        assert(not pcall(setmetatable, {}, {__gc = print}))
        local keys = ""
        for key in pairs{d = 1, b = 1, a = 1, c = 1, 1} do keys = keys .. key end
        assert(keys == "1abcd")
        return {behavior = "b"})"),
              "");
}

TEST(LuaReader, YamlCanUseALuaFile) {
    const std::array<SourceText, 1> others{
        {{"part.lua", R"(return {params = {step = 1}, vars = {n = 0}, initial = "a", states = {b = {},
              a = {update = function(self) self.n = self.n + 1 self:transition("b") end}}})"}}};
    World world;
    Population& users = *world.add(
        *load_text({"user.yaml", "parallel: true\nstates: {l: {use: part}, r: {use: part}}"}, others));
    const Agent agent = *users.spawn();
    *world.tick(1);
    EXPECT_EQ(states_of(users, agent), "l.b r.b");
    EXPECT_EQ(*users.get(agent, "n"), Value(2.0F));
}

}  // namespace
}  // namespace formic::testing
