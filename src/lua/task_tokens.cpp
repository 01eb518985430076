#include "lua/task_tokens.hpp"

#include <array>
#include <new>

#include <formic/task.hpp>

#include "lua/agents.hpp"

namespace formic::lua {
namespace {

struct TokenBox {
    std::uint64_t tag = 0x6E656B6F746D66;
    TaskToken token{};
};

template <bool Succeeds>
int complete_token(lua_State* lua) {
    const TokenBox* const box = box_at<TokenBox>(lua, 1);
    if (box == nullptr) refuse("expected a token, not {}; call a method with ':'", describe(lua, 1));
    Succeeds ? box->token.succeed() : box->token.fail();
    return 0;
}

// Another finalizer can still reach it, and it then does nothing.
int finalize_token(lua_State* lua) {
    if (TokenBox* const box = box_at<TokenBox>(lua, 1)) box->token = {};
    return 0;
}

void push_token_metatable(lua_State* lua) {
    constexpr auto methods = std::to_array<luaL_Reg>({{"succeed", guarded<complete_token<true>>},
                                                      {"fail", guarded<complete_token<false>>},
                                                      {nullptr, nullptr}});
    if (luaL_newmetatable(lua, "formic.token") == 0) return;
    lua_pushcfunction(lua, finalize_token);
    lua_setfield(lua, -2, "__gc");
    lua_pushliteral(lua, "token");
    lua_setfield(lua, -2, "__metatable");
    lua_newtable(lua);
    luaL_setfuncs(lua, methods.data(), 0);
    lua_setfield(lua, -2, "__index");
}

}  // namespace

int give_task_token(lua_State* lua) {
    const AgentBox& agent = expect_agent(lua, 1);
    const Visit* const visit = agent.realm->visit;
    if (visit == nullptr || visit->task == nullptr || visit->self != agent.agent)
        refuse("only a function of a task can take a token, and only that of self");
    auto* const box = new (new_userdata(lua, sizeof(TokenBox))) TokenBox;
    push_token_metatable(lua);
    lua_setmetatable(lua, -2);
    box->token = Task<>(*visit->task).token();
    return 1;
}

}  // namespace formic::lua
