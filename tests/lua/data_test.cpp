// Lists, maps, enums, moments and kinds in a behaviour's functions and in host files.
#include <formic/lua.hpp>

#include "lua/scripted.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

std::string with_data(std::string_view lua) {
    return R"(return {behavior = "b", enums = {mood = {"calm", "angry"}},
      params = {route = {type = "list<int, 2>", default = {4, 5}}}, globals = {posts = "list<int, 2>"},
      vars = {xs = "list<int, 2>", m = "map<mood, int, 1>", temper = "mood", at = "moment", n = 0},
      events = {taunt = {as = "mood"}}, host = {show = {action = {"mood"}}}, update = function(self)
)" + std::string(lua) +
           "\nend}";
}

TEST(LuaData, MistakesFaultWithTheirLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"self.n = self.route[0]", "'route' has no item 0: it has 2, which count from 1"},
        {"self.n = self.route[4]", "'route' has no item 4"},
        {"self.xs[2] = 1", "'xs' has no item 2"},
        {"self.xs = self.route; self.xs:append(1)", "'xs' is full"},
        {"self.xs = {1, 2, 3}", "'xs' is full"},
        {"self.m.calm = 1; self.m.angry = 1", "'m' is full"},
        {"self.m.agnry = 1", "did you mean 'angry'?"},
        {"self.route[1] = 1", "only the host writes 'route'"},
        {"self.route = {}", "only the host writes 'route'"},
        {"self.posts:clear()", "only the host writes 'posts'"},
        {"self.temper = 'agnry'", "did you mean 'angry'?"},
        {"self:raise('taunt', {as = 'agnry'})", "did you mean 'angry'?"},
        {"self:send(self, 'taunt', {as = 'agnry'})", "did you mean 'angry'?"},
        {"self:show('agnry')", "did you mean 'angry'?"},
        {"self.at = 'now'", "'at' has the type moment"},
        {"self:is('dragon')", "the world has no kind 'dragon'"},
        {"self:user_value()", "a user value is the game's"},
        {"self:spawn('dragon')", "no such population"},
        {"self:spawn('b', {rout = {}})", "did you mean 'route'?"},
        {"self:spawn('b', {temper = 'agnry'})", "did you mean 'angry'?"},
        {"self:spawn('b', {posts = {}})", "is a global"},
    };
    for (const auto& [code, problem] : cases) {
        Scripted one(with_data(code));
        *one.population.bind("show", [](Agent, Symbol) {});
        const std::string fault = one.tick();
        EXPECT_THAT(fault, HasSubstr(problem)) << code;
        EXPECT_THAT(fault, HasSubstr("test.lua:5")) << code;
    }
}

constexpr std::array<SourceText, 3> units{{
    {"unit.yaml", "vars: {hp: 10, marks: {type: 'list<int, 4>', default: [1]}}\nupdate: append(marks, 2)"},
    {"archer.yaml", "use: unit\nvars: {arrows: 3}"},
    {"dragon.yaml", "behavior: dragon"},
}};

/// A Lua agent that knows an archer only as a unit.
struct Watching {
    explicit Watching(const std::string& lua)
        : archers(*world.add(*load_text(units[1], std::span(units).first(1)))),
          archer(*archers.spawn({{"hp", 7}})) {
        const std::string text = R"(return {vars = {known = "list<agent<unit>, 2>", feared = "agent<dragon>"},
            update = function(self) local other = self.known[1] )" +
                                 lua + " end}";
        *world.add(lua_program(text, units))->spawn({}, {.items = {{"known", {.values = {archer}}}}});
    }

    /// The fault, or else what is printed.
    std::string tick() {
        if (const Status ticked = world.tick(1); !ticked) return ticked.error().message();
        return std::string(world.logged().empty() ? "" : world.logged()[0].text);
    }

    World world;
    Population& archers;
    Agent archer;
};

TEST(LuaData, ReadsAnAgentOfAKindAsItWasWhenTheTickBegan) {
    Watching watching(
        "print(other.hp, table.concat(other.marks), other:is('unit'), other:is('archer'), "
        "self:is('unit'), other:is('dragon'))");
    EXPECT_EQ(watching.tick(), "7 1 true true false false");
    EXPECT_EQ(watching.tick(), "7 12 true true false false");
    *watching.archers.despawn(watching.archer);
    EXPECT_EQ(watching.tick(), "10 1 false false false false");
}

TEST(LuaData, RefusesWhatAnotherAgentDoesNotOffer) {
    EXPECT_THAT(Watching("other.marks:clear()").tick(),
                HasSubstr("another agent's 'marks' can only be read"));
    EXPECT_THAT(Watching("other.marks = {}").tick(), HasSubstr("another agent's 'marks' can only be read"));
    EXPECT_THAT(Watching("print(other.arrows)").tick(), HasSubstr("of the type agent<archer>"));
    EXPECT_THAT(Watching("other:is('uint')").tick(), HasSubstr("did you mean 'unit'?"));
}

TEST(LuaData, NamesAKindThoughOneOfItsBehavioursHasUsedUpAParam) {
    const std::array<SourceText, 1> base{{{"unit.yaml", "params: {speed: 1}\nvars: {hp: 10}"}}};
    World world;
    Population& runners = *world.add(*load_text({"runner.yaml", "use: unit\nwith: {speed: 3}"}, base));
    auto watchers = world.add(lua_program(R"(return {vars = {other = "agent<unit>"},
        update = function(self) print(self.other.hp, (pcall(function() return self.other.speed end))) end})",
                                          base));
    ASSERT_TRUE(watchers) << watchers.error().message();
    *watchers->spawn({{"other", *runners.spawn()}});
    *world.tick(1);
    ASSERT_EQ(world.logged().size(), 1U);
    EXPECT_EQ(world.logged()[0].text, "10 false");
}

TEST(LuaData, SpawnsInTurnWithStatementsAndGivesParamsBeforeInitial) {
    Scripted one(R"lua(return {behavior = "b",
        params = {max_hp = 1, route = "list<int, 2>", parent = true},
        vars = {hp = {type = "float", initial = "max_hp + sum(route)"}, boss = "agent"},
        enter = "log self, hp, boss",
        transitions = {{when = "parent", once = true, run = {
            "spawn b(max_hp = 2, parent = false)",
            function(self) self:spawn("b", {max_hp = 10, route = {20, 30}, parent = false, boss = self}) end,
            "spawn b(max_hp = 3, parent = false)"}}}})lua");
    EXPECT_EQ(one.tick(), "");
    EXPECT_THAT(one.log(), HasSubstr("b#1 2 none, b#2 60 b#0, b#3 3 none"));
}

TEST(LuaData, SpawningWithoutEndFaults) {
    Scripted one(R"lua(return {behavior = "b", params = {breeds = false},
        enter = function(self) if self.breeds then self:spawn("b", {breeds = true}) end end,
        update = function(self) self:spawn("b", {breeds = true}) end})lua");
    EXPECT_THAT(one.tick(), HasSubstr("runaway spawning"));
}

TEST(LuaData, AFunctionGetsAListFromAQueryAsATable) {
    Scripted one(R"(return {host = {cover = {query = {"int"}, returns = "list<vec2, 2>"}}, vars = {i = "int"},
        update = function(self)
            self.i = self.i + 1
            local points = self:cover(self.i)
            print(type(points), #points, points[#points])
        end})");
    *one.population.bind("cover", [](Agent, int count) {
        return std::vector<Vec2>(static_cast<std::size_t>(count), Vec2{1, 2});
    });
    EXPECT_EQ(one.tick(2), "");
    EXPECT_EQ(one.log(), "table 2 vec2(1, 2)");
    EXPECT_THAT(one.tick(), HasSubstr("more items than its capacity of 2"));
}

TEST(LuaData, AnEnumFromAQueryIsChecked) {
    for (const char* const call : {"self:feel()", "self:feelings()"}) {
        Scripted one(std::string(R"(return {enums = {mood = {"calm"}},
            host = {feel = {query = {}, returns = "mood"}, feelings = {query = {}, returns = "list<mood, 2>"}},
            update = function(self) )") +
                     call + " end}");
        *bind_lua_text(one.world, {"game.lua", R"(return {feel = function() return "odd" end,
                                                  feelings = function() return {"calm", "odd"} end})"});
        EXPECT_THAT(one.tick(), HasSubstr("'mood'")) << call;
    }
}

TEST(LuaData, AnEntryOfFunctionsCanBeLuaAlsoInALoop) {
    const auto source = [](const std::string& mood) {
        return R"lua(return {enums = {mood = {"calm", "angry"}}, vars = {temper = "mood", n = 0, age = 0, i = "int"},
            functions = {
                later = {returns = "moment", value = function(self) return self.now + 2 end},
                bump = {run = function(self) self.n = self.n + self.i end},
                felt = {returns = "mood", value = function() return ")lua" +
               mood + R"lua(" end}},
            update = "for k in range(4) { i = k; bump() }; age = since(later()); temper = felt()"})lua";
    };
    Scripted one(source("angry"));
    EXPECT_EQ(one.tick(), "");
    EXPECT_EQ(one.get("n"), 6);
    EXPECT_EQ(one.get("age"), -2);
    EXPECT_EQ(one.get<Symbol>("temper"), Symbol("angry"));
    Scripted wrong(source("agnry"));
    EXPECT_THAT(wrong.tick(), HasSubstr("did you mean 'angry'?"));
    EXPECT_EQ(wrong.get<Symbol>("temper"), Symbol("calm"));
}

TEST(LuaData, InitialCallsNoLua) {
    EXPECT_THAT(lua_error(R"lua(return {vars = {hp = {type = "float", initial = "roll()"}},
        functions = {roll = {returns = "float", value = function() return 4 end}}})lua"),
                HasSubstr("'initial' cannot call a Lua function"));
}

TEST(LuaData, AHostFunctionKeepsTheNameNow) {
    Scripted one(R"(return {host = {now = {query = {}, returns = "float"}}, vars = {n = 0},
        update = function(self) self.n = self:now() end})");
    *one.population.bind("now", [](Agent) { return 5.0F; });
    EXPECT_EQ(one.tick(), "");
    EXPECT_EQ(one.get("n"), 5);
}

std::string hosted(std::uint64_t user_value, const std::string& lua) {
    World world;
    Population& population = *world.add(lua_program(R"lua(return {host = {act = {action = {}}},
        inputs = {xs = "list<int, 2>"}, params = {route = "list<int, 2>"}, globals = {posts = "list<int, 2>"},
        update = "act(); log sum(xs)"})lua"));
    *bind_lua_text(world, {"game.lua", "return {act = function(self) " + lua + " end}"});
    *population.spawn({}, {.user_value = user_value});
    const Status ticked = world.tick(1);
    return ticked ? std::string(world.logged()[0].text) : ticked.error().message();
}

TEST(LuaData, AHostFileWritesListsAndReadsUserValues) {
    constexpr std::uint64_t large = 0x7000'0000'0000'0005;
    EXPECT_EQ(hosted(40, "self.xs:append(self:user_value()); self.xs[2] = 2"), "42");
    EXPECT_EQ(hosted(large, "self.xs = {self:user_value() & 255}"), "5");
    EXPECT_THAT(hosted(large, "self.xs = {self:user_value() % 256}"), HasSubstr("does not fit a double"));
    EXPECT_THAT(hosted(0, "self.route:append(1)"), HasSubstr("override a param"));
    EXPECT_THAT(hosted(0, "self.posts:append(1)"), HasSubstr("between ticks"));
}

}  // namespace
}  // namespace formic::testing
