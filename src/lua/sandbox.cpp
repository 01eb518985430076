#include "lua/sandbox.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "base/platform/platform.hpp"
#include "lua/agents.hpp"
#include "lua/runaways.hpp"
#include "lua/vectors.hpp"

namespace formic::lua {
namespace {

// docs/lua.md gives the same figures.
constexpr std::size_t sandbox_bytes = std::size_t{128} << 20U;
constexpr std::size_t sandbox_bytes_an_agent = 256;

// No instructions are counted in a finalizer or in the handler of `xpcall`. The order of Lua's own `pairs`
// differs from run to run.
constexpr std::string_view prelude = R"(
local load, setmetatable, pcall, next, type, rawget = load, setmetatable, pcall, next, type, rawget
local rep, sort, concat, move, write = string.rep, table.sort, table.concat, table.move, ...
for _, name in ipairs{"dofile", "loadfile", "loadstring", "collectgarbage", "gcinfo", "getfenv", "setfenv",
                      "newproxy", "coroutine", "warn"} do _G[name] = nil end
string.dump, math.randomseed = nil, nil
function string.rep(text, count, gap) return text == "" and (gap or "") == "" and "" or rep(text, count, gap) end
function table.move(from, first, last, ...)
  if last + 0.0 - first > 1e7 then error("table.move takes at most 10,000,000 items", 2) end
  return move(from, first, last, ...)
end
function _G.load(chunk, name, _, environment) return load(chunk, name, "t", environment or _G) end
function _G.setmetatable(object, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("__gc is not available here", 2) end
  return setmetatable(object, meta)
end
local function handle(handler, fine, ...) if fine then return true, ... end return false, handler(...) end
function xpcall(body, handler, ...) return handle(handler, pcall(body, ...)) end
local function before(a, b)
  local kind, other = type(a), type(b)
  if kind ~= other then return kind < other end
  if kind == "number" or kind == "string" then return a < b end
  if kind == "table" or kind == "function" then error("pairs cannot order keys that are " .. kind .. "s; use a list", 0) end
  return tostring(a) < tostring(b)
end
function pairs(object)
  if type(object) ~= "table" then error("pairs needs a table, not " .. type(object), 2) end
  local meta = getmetatable(object)
  if type(meta) == "table" and meta.__pairs then return meta.__pairs(object) end
  local keys, place = {}, 0
  for key in next, object do keys[#keys + 1] = key end
  sort(keys, before)
  return function()
    repeat place = place + 1 until keys[place] == nil or rawget(object, keys[place]) ~= nil
    return keys[place], rawget(object, keys[place])
  end
end
function print(...)
  local parts = {...}
  for i = 1, select("#", ...) do parts[i] = tostring(parts[i]) end
  write(concat(parts, " "))
end
)";

const Visit* present_visit(lua_State* lua) {
    void* sandbox = nullptr;
    lua_getallocf(lua, &sandbox);
    const Realm* const realm = static_cast<Sandbox*>(sandbox)->realm();
    return realm != nullptr ? realm->visit : nullptr;
}

int write_line(lua_State* lua) {
    const Visit* const visit = present_visit(lua);
    const std::string_view text = expect_text(lua, 1, "a text");
    if (visit != nullptr && visit->call != nullptr) {
        log_line(*visit, text);
    } else {
        fmt::print(stderr, "{}\n", text);
    }
    return 0;
}

int draw_in_sandbox(lua_State* lua) {
    const Visit* const visit = present_visit(lua);
    if (visit == nullptr)
        refuse("math.random draws from an agent's stream, so it works only in a function for one");
    return draw_random(lua, *visit, 1);
}

int mark_table(lua_State* lua) {
    lua_settop(lua, 2);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 1);
    lua_rawset(lua, lua_upvalueindex(1));
    return 1;
}

void open_libraries(lua_State* lua) {
    constexpr auto libraries = std::to_array<luaL_Reg>({
        {"_G", luaopen_base}, {"table", luaopen_table}, {"string", luaopen_string}, {"math", luaopen_math},
#if LUA_VERSION_NUM > 501
            {"utf8", luaopen_utf8},
#endif
    });
    for (const auto& [name, open] : libraries) {
        lua_pushcfunction(lua, open);
        lua_pushstring(lua, name);
        lua_call(lua, 1, 1);
        lua_setglobal(lua, name);
    }
    lua_getglobal(lua, "_G");
    add_vector_makers(lua);
    lua_getglobal(lua, "math");
    lua_pushcfunction(lua, guarded<draw_in_sandbox>);
    lua_setfield(lua, -2, "random");
    if (luaL_loadbufferx(lua, prelude.data(), prelude.size(), "=formic", "t") != 0) lua_error(lua);
    lua_pushcfunction(lua, guarded<write_line>);
    lua_call(lua, 1, 0);
    lua_settop(lua, 0);
}

// A program that exports an older Lua takes over those calls of a shared library that both versions have.
bool is_lua_whole() {
#if LUA_VERSION_NUM > 501
    return platform::in_same_binary(reinterpret_cast<void*>(lua_newstate),
                                    reinterpret_cast<void*>(lua_newuserdatauv));
#else
    return true;
#endif
}

// Lua has the place of a syntax error only in its text, as "name:line: ", where a long name is cut short.
void locate_syntax_error(Diagnostic& error) {
    for (std::size_t colon = error.text.find(':'); colon != std::string::npos;
         colon = error.text.find(':', colon + 1)) {
        const char* const end =
            std::from_chars(&error.text[colon + 1], error.text.data() + error.text.size(), error.line).ptr;
        if (error.line == 0 || !std::string_view(end).starts_with(": ")) continue;
        error.text = end + 2;
        if (error.text.find("near '<\\") != std::string::npos)
            error.text += "; outside strings Lua has only Latin letters, so write such a key as [\"name\"]";
        return;
    }
    error.line = 0;
}

}  // namespace

std::string chunk_of(const SourceFile& file) {
    std::string text = file.text();
    return text.starts_with("#!") ? text.replace(0, 2, "--") : text;
}

Sandbox::~Sandbox() {
    realm_ = nullptr;
    if (lua_ != nullptr) lua_close(lua_);
}

std::size_t Sandbox::most_bytes() const {
    std::size_t bytes = sandbox_bytes;
    if (realm_ == nullptr) return bytes;
    for (const runtime::AgentTable* const table : realm_->simulation().agents().tables())
        bytes += sandbox_bytes_an_agent * table->storage().rows();
    return bytes;
}

void* Sandbox::allocate(void* self, void* memory, std::size_t old_size, std::size_t size) {
    auto& sandbox = *static_cast<Sandbox*>(self);
    const std::size_t others = sandbox.bytes_ - (memory != nullptr ? old_size : 0);
    const bool grows = others + size > sandbox.bytes_;
    if (grows && others + size > sandbox_bytes && others + size > sandbox.most_bytes()) return nullptr;
    if (size == 0) std::free(memory);                                     // NOLINT(*-no-malloc)
    void* const moved = size > 0 ? std::realloc(memory, size) : nullptr;  // NOLINT(*-no-malloc)
    if (size == 0 || moved != nullptr) sandbox.bytes_ = others + size;
    return moved;
}

Status Sandbox::run(const SourceFile& file, std::string_view text, const std::function<void()>& take) {
    if (!is_lua_whole())
        return Error({Diagnostic{"this program has another Lua than 5.4; from Lua, use require \"formic\"",
                                 file.name()}});
    lua_ = lua_newstate(allocate, this);
    if (lua_ == nullptr) return Error("there is no memory for Lua");
    const std::string chunk_name = "@" + file.name();
    bool parsed = false;
    const InstructionLimit limit(lua_);
    std::optional<Diagnostic> failure = protect(lua_, [&] {
        open_libraries(lua_);
        if (luaL_loadbufferx(lua_, text.data(), text.size(), chunk_name.c_str(), "t") != 0) {
            // Only an overflow of the parser's stack has been through the handler, which makes a table.
            if (lua_istable(lua_, -1)) refuse("the code nests more deeply than Lua allows, about 200 levels");
            lua_error(lua_);
        }
        parsed = true;
        lua_newtable(lua_);
        lua_pushvalue(lua_, 1);
        lua_pushvalue(lua_, 2);
        lua_pushcclosure(lua_, mark_table, 1);
        limit.renew(most_instructions);
        lua_call(lua_, 1, 1);
        lua_replace(lua_, 1);
        if (!lua_istable(lua_, 1))
            refuse("the file must end with 'return {{...}}', but it gives {}", describe(lua_, 1));
        take();
    });
    if (!failure) return {};
    if (!parsed) locate_syntax_error(*failure);
    failure->file = file.name();
    if (failure->line > 0 && failure->text.find('\n') == std::string::npos)
        failure->source_line = file.line(failure->line);
    return Error({std::move(*failure)});
}

void Sandbox::join(runtime::Simulation& simulation) {
    realm_ = &Realm::open(lua_, simulation);
    lua_setfield(lua_, LUA_REGISTRYINDEX, "formic.realm");
}

}  // namespace formic::lua
