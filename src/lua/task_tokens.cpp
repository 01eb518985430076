#include "lua/task_tokens.hpp"

#include <algorithm>
#include <array>
#include <new>

#include <formic/task.hpp>

#include "lua/agents.hpp"

namespace formic::lua {
namespace {

struct TokenBox {
    std::uint64_t tag = 0x6E656B6F746D66;
    TaskToken token{};
    Realm* realm = nullptr;  // Its metatable keeps that alive.
    Agent agent{};
    Symbol task{};
};

template <bool Succeeds>
int complete_token(lua_State* lua) {
    const TokenBox* const box = box_at<TokenBox>(lua, 1);
    if (box == nullptr) refuse("expected a token, not {}; call a method with ':'", describe(lua, 1));
    if (!Succeeds) return box->token.fail(), 0;
    const std::optional<Value> value = read_task_value(lua, 2, *box->realm, box->agent, box->task);
    value ? box->token.succeed(*value) : box->token.succeed();
    return 0;
}

// Another finalizer can still reach it, and it then does nothing.
int finalize_token(lua_State* lua) {
    if (TokenBox* const box = box_at<TokenBox>(lua, 1)) box->token = {};
    return 0;
}

void push_token_metatable(lua_State* lua, Realm& realm) {
    constexpr const char* key = "token metatable";
    constexpr auto methods = std::to_array<luaL_Reg>({{"succeed", guarded<complete_token<true>>},
                                                      {"fail", guarded<complete_token<false>>},
                                                      {nullptr, nullptr}});
    realm.push_table(lua);
    lua_getfield(lua, -1, key);
    if (!lua_isnil(lua, -1)) {
        lua_remove(lua, -2);
        return;
    }
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -2);
    lua_setfield(lua, -2, "realm");
    lua_pushliteral(lua, "formic.token");
    lua_setfield(lua, -2, "__name");
    lua_pushcfunction(lua, finalize_token);
    lua_setfield(lua, -2, "__gc");
    lua_pushliteral(lua, "token");
    lua_setfield(lua, -2, "__metatable");
    lua_newtable(lua);
    luaL_setfuncs(lua, methods.data(), 0);
    lua_setfield(lua, -2, "__index");
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, key);
    lua_remove(lua, -2);
}

}  // namespace

std::optional<Value> read_task_value(lua_State* lua, int index, Realm& realm, Agent agent, Symbol task) {
    if (lua_isnone(lua, index) || !realm.is_open()) return std::nullopt;
    const runtime::AgentTable* const table = realm.simulation().agents().table_of_living(agent);
    if (table == nullptr) return std::nullopt;
    const auto& functions = table->program().host;
    const auto declared = std::ranges::find_if(functions, [&](const runtime::HostDeclaration& function) {
        return function.task && Symbol(function.name) == task;
    });
    if (declared == functions.end()) return std::nullopt;
    const std::optional<Type> type = declared->result;
    if (!type || (lua_isnil(lua, index) && type != Type::Agent)) return std::nullopt;
    // Copies, since a finalizer may close the world meanwhile.
    const std::string name = declared->name;
    const SharedEnumeration enumeration = declared->result_enumeration;
    return realm.read(lua, index, *type, {name, "the result of "}, enumeration.get());
}

int give_task_token(lua_State* lua) {
    const AgentBox& agent = expect_agent(lua, 1);
    const Visit* const visit = agent.realm->visit;
    if (visit == nullptr || visit->task == nullptr || visit->self != agent.agent)
        refuse("only a function of a task can take a token, and only that of self");
    auto* const box = new (new_userdata(lua, sizeof(TokenBox)))
        TokenBox{.realm = agent.realm, .agent = agent.agent, .task = visit->task_name};
    push_token_metatable(lua, *agent.realm);
    lua_setmetatable(lua, -2);
    box->token = Task<>(*visit->task).token();
    return 1;
}

}  // namespace formic::lua
