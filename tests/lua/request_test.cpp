// The transitions that a function asks for.
#include <random>

#include "lua/scripted.hpp"

namespace formic::testing {
namespace {

// Its root runs the Lua that it is sent as an order.
std::string obedient(std::string_view states) {
    return R"(local function state(name, body)
                for _, hook in ipairs{"enter", "exit", "suspend", "resume"} do
                  body[hook] = "log '" .. hook .. " " .. name .. "'"
                end
                body.name = name
                return body
              end
              local function obey(self) load("local self = ... " .. self.event.lua)(self) end
              return {events = {order = {lua = "symbol"}, own = {lua = "symbol"}}, on = {order = {run = obey}}, )" +
           std::string(states) + "}";
}

std::string order(Scripted& one, std::string_view lua, std::string_view event = "order") {
    *one.population.send(one.agent, *one.population.event(event), {{"lua", *one.world.symbol(lua)}});
    const std::string fault = one.tick();
    return fault.empty() ? one.log() : fault;
}

constexpr std::string_view nested = R"(states = {
    state("calm", {}),
    state("combat", {states = {state("chase", {}), state("attack", {}), state("dodge", {})}}),
    state("stunned", {states = {state("reel", {}), state("rise", {transitions = {{after = 1, pop = true}}})}})})";

TEST(LuaRequests, OnlyWhatMustBeLeftIsLeft) {
    Scripted one(obedient(nested));
    one.tick();
    EXPECT_EQ(order(one, "self:transition('chase')"), "exit calm, enter combat, enter chase");
    EXPECT_EQ(order(one, "self:transition('attack')"), "exit chase, enter attack");
    EXPECT_EQ(order(one, "self:transition('combat.attack')"), "exit attack, enter attack");
    EXPECT_EQ(order(one, "self:transition('combat')"), "exit attack, exit combat, enter combat, enter chase");
    EXPECT_EQ(order(one, "self:transition('attack') print(self:is_in('chase')) self:transition('calm')"),
              "true, exit chase, enter attack, exit attack, exit combat, enter calm");
}

TEST(LuaRequests, APopTakesTheInnermostStackInUse) {
    Scripted one(obedient(nested));
    order(one, "self:transition('attack') self:push('dodge') self:push('stunned') self:push('rise')");
    EXPECT_EQ(one.states(), "stunned.rise");
    EXPECT_EQ(order(one, "self:pop()"), "exit rise, resume reel");
    order(one, "self:transition('stunned') self:transition('rise')");
    one.tick(64);  // The written `pop` finds what the script has pushed.
    EXPECT_EQ(one.states(), "combat.dodge");
    EXPECT_EQ(order(one, "self:pop()"), "exit dodge, resume attack");
    EXPECT_THAT(order(one, "self:pop()"), ::testing::HasSubstr("'pop' with nothing pushed"));
}

TEST(LuaRequests, ARegionLeavesItsNeighbourAlone) {
    Scripted one(obedient(R"(states = {state("both", {parallel = true, states = {
        state("legs", {states = {state("stand", {}), state("jump", {on = {own = {run = obey}}})}}),
        state("arms", {states = {state("rest", {}), state("aim", {}), state("wave", {})}})}})})"));
    one.tick();
    EXPECT_EQ(order(one, "self:transition('aim')"), "exit rest, enter aim");
    order(one, "self:push('jump') self:push('wave')");
    EXPECT_EQ(order(one, "self:pop()", "own"), "exit jump, resume stand");
    EXPECT_THAT(order(one, "self:push('arms')"), ::testing::HasSubstr("cannot be pushed"));
}

TEST(LuaRequests, AnUninterruptibleStateHoldsUpAllButItsOwn) {
    Scripted one(obedient(R"(states = {state("swing", {interruptible = false, on = {own = {run = obey}}}),
                                       state("rest", {}), state("flee", {})})"));
    one.tick();
    EXPECT_EQ(order(one, "self:transition('flee')"), "");
    for (int i = 0; i < 300; ++i) ASSERT_EQ(order(one, "self:transition('flee')"), "");
    *one.world.load_bytes(*one.world.save_bytes());
    EXPECT_EQ(order(one, "self:transition('rest')", "own"), "exit swing, enter rest, exit rest, enter flee");
}

TEST(LuaRequests, EveryKindOfHookCanAsk) {
    for (const std::string hook : {"enter = ask", "update = ask", "transitions = {{when = ask, to = 'a'}}",
                                   "transitions = {{after = 0, run = ask}}", "tree = {check = ask}"}) {
        Scripted one(
            "local function ask(self) self:transition('b') end\n"
            "return {on = {['*'] = 'c'}, events = {e = {}}, initial = 'a', states = {b = {}, c = {}, a = {" +
            hook + "}}}");
        EXPECT_EQ(one.tick(), "");
        EXPECT_EQ(one.states(), "b") << hook;
    }
}

TEST(LuaRequests, MistakesFaultTheAgent) {
    Scripted misspelt(obedient(nested));
    EXPECT_THAT(order(misspelt, "self:transition('atack')"), ::testing::HasSubstr("did you mean 'attack'"));
    Scripted returning("return {update = function() return 'flee' end}");
    EXPECT_THAT(returning.tick(), ::testing::HasSubstr("call self:transition"));
    Scripted popping(
        "return {initial = 'a', states = {b = {}, a = {\nupdate = function(self) self:pop() end}}}");
    EXPECT_THAT(popping.tick(), ::testing::StartsWith("test.lua:2: error"));
    Scripted endless(
        R"(return {initial = "a", states = {a = {enter = function(self) self:transition("a") end}}})");
    EXPECT_THAT(endless.tick(), ::testing::HasSubstr("has not settled"));
}

// A request does what a written transition of the active leaf does.
TEST(LuaRequests, AgreeWithWrittenTransitions) {
    const std::vector<std::string> names{"calm",  "combat",  "chase", "attack",
                                         "dodge", "stunned", "reel",  "rise"};
    std::string events;
    std::string rows;
    for (const std::string& name : names) {
        events += name + " = {}, ";
        rows += name + " = '" + name + "', ";
    }
    const std::string leaf = "{on = {" + rows + "stun = {push = 'stunned'}}}";
    const auto state = [&](const std::string& name) { return "state('" + name + "', " + leaf + ")"; };
    const std::string states = "states = {" + state("calm") + ", state('combat', {states = {" +
                               state("chase") + "," + state("attack") + "," + state("dodge") +
                               "}}), state('stunned', {states = {" + state("reel") + "," + state("rise") +
                               "}})}";
    std::string written_text = obedient(states);
    written_text.insert(written_text.find("order = {lua"), events + "stun = {}, ");
    Scripted written(written_text);
    Scripted asking(written_text);
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
    for (int step = 0; step < 400; ++step) {
        const std::size_t pick = random() % (names.size() + 2);
        written.send(pick < names.size() ? names[pick] : "stun");
        written.tick();
        ASSERT_EQ(order(asking, pick < names.size() ? "self:transition('" + names[pick] + "')"
                                                    : "self:push('stunned')"),
                  written.log())
            << step;
    }
}

}  // namespace
}  // namespace formic::testing
