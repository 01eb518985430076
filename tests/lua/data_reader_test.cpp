// Lists, maps, enums, functions and `extend` in a Lua table.
#include <array>

#include "lua/scripted.hpp"

namespace formic::testing {
namespace {

TEST(LuaDataReader, TablesGiveDefaults) {
    const Scripted agent(R"lua(return {
        enums = {mood = {"calm", "angry"}},
        vars = {ok = false, temper = "mood", word = "tired", seen = "moment",
                route = {type = "list<vec2, 4>", default = {{1, 2}, vec2(3, 4)}},
                no_items = {type = "list<int, 4>", default = {}},
                no_keys = {type = "map<int, int, 4>", default = {}},
                stock = {type = "map<symbol, int, 4>", default = {wood = 3, stone = 1}},
                sparse = {type = "map<int, int, 4>", default = {[10] = 5, [-1] = 6}},
                dense = {type = "map<int, int, 4>", default = {[1] = 7, [2] = 8}}},
        functions = {check = {params = {{z = "int"}, {a = "int"}}, run = "ok = ok and z < a"}},
        enter = {"ok = temper == 'calm' and word == 'tired' and seen == never and route[1].y == 4",
                 "ok = ok and size(no_items) + size(no_keys) == 0 and best(k in stock, 0) == 'wood'",
                 "ok = ok and sparse[10] == 5 and best(k in sparse, 0) == -1 and dense[2] == 8",
                 "check(1, 2)"}})lua");
    EXPECT_TRUE(agent.get<bool>("ok"));
}

TEST(LuaDataReader, ATableSpecialisesAUsedFile) {
    const std::array base{SourceText{"base.yaml", R"(
enums: {mood: [calm, angry]}
vars: {n: 0}
events: {hit: }
on: {hit: {do: n += 1}}
states: {a: {states: {b: }}})"}};
    World world;
    Population& population = *world.add(lua_program(R"lua(return {
        use = {"base"}, vars = {temper = "mood"},
        functions = {add = {run = function(self) self.n = self.n + 10 end}},
        extend = {a = {states = {c = {}, d = {}}, on = {hit = {run = "add()", continue = true}}}}})lua",
                                                    base));
    const Agent agent = *population.spawn();
    *population.send(agent, *population.event("hit"));
    *world.tick(1);
    EXPECT_EQ(states_of(population, agent), "a.b");
    EXPECT_EQ(*population.get(agent, "n"), Value(11.0F));
    EXPECT_EQ(*population.get(agent, "temper"), Value(Symbol("calm")));
}

TEST(LuaDataReader, MistakesAreExplained) {
    for (const auto& [lua, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"return {enums = {mood = {'a'}}, vars = {x = 'modo'}}", "did you mean 'mood'?"},
             {"return {functions = {f = {params = {a = 'int', b = 'int'}, value = 'a'}}}",
              "the order counts"},
             {"return {functions = {f = {value = function() end}}}", "returns"},
             {"return {functions = {f = {params = {a = 'int'}, run = function() end}}}", "no 'params'"},
             {"return {vars = {x = {type = 'int', initial = function() end}}}", "found a function"},
             {"return {vars = {x = {type = 'list<int, 4>', default = {1, nil, 3}}}}", "is nil"},
             {"return {vars = {x = {type = 'map<symbol, int, 4>', default = {1}}}}",
              "keys with an item each"},
         }) {
        EXPECT_THAT(lua_error(lua), ::testing::HasSubstr(message)) << lua;
    }
}

}  // namespace
}  // namespace formic::testing
