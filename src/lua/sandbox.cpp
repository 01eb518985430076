#include "lua/sandbox.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/platform/platform.hpp"
#include "lua/runaways.hpp"
#include "lua/standard.hpp"

namespace formic::lua {
namespace {

// docs/lua.md gives the same figures.
constexpr std::size_t sandbox_bytes = std::size_t{128} << 20U;
constexpr std::size_t sandbox_bytes_an_agent = 256;

/// Before each block of Lua's. In both Luas, the address of a table or a closure is that of its block.
struct alignas(std::max_align_t) BlockHeader {
    std::uint64_t age;
};

int mark_table(lua_State* lua) {
    lua_settop(lua, 2);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 1);
    lua_rawset(lua, lua_upvalueindex(1));
    return 1;
}

bool compiles(lua_State* lua, std::string_view text, const char* name) {
    return luaL_loadbufferx(lua, text.data(), text.size(), name, "t") == 0;
}

// Lua's errors are to be about the text as it was written. It pushes only an error.
bool is_valid_chunk(lua_State* lua, std::string_view text, const char* name) {
    if (!compiles(lua, text, name)) return false;
    lua_pop(lua, 1);
    return true;
}

// Replaces the translated chunk on top with the function that it stands for.
void give_operators(lua_State* lua) {
    push_operators(lua);
    lua_call(lua, static_cast<int>(operator_names.size()), 1);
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
    if (grows && others + size > sandbox_bytes && sandbox.limited_ && others + size > sandbox.most_bytes())
        return nullptr;
    BlockHeader* const block = memory != nullptr ? static_cast<BlockHeader*>(memory) - 1 : nullptr;
    if (size == 0) {
        std::free(block);  // NOLINT(*-no-malloc)
        sandbox.bytes_ = others;
        return nullptr;
    }
    void* const moved = std::realloc(block, sizeof(BlockHeader) + size);  // NOLINT(*-no-malloc)
    if (moved == nullptr) return nullptr;
    sandbox.bytes_ = others + size;
    return new (moved) BlockHeader{++sandbox.allocations_} + 1;
}

Sandbox* Sandbox::of(lua_State* lua) {
    void* self = nullptr;
    return lua_getallocf(lua, &self) == allocate ? static_cast<Sandbox*>(self) : nullptr;
}

std::uint64_t Sandbox::age_at(lua_State* lua, int index) {
    const bool is_closure = lua_isfunction(lua, index) && lua_iscfunction(lua, index) == 0;
    if ((!lua_istable(lua, index) && !is_closure) || of(lua) == nullptr) return 0;
    return (static_cast<const BlockHeader*>(lua_topointer(lua, index)) - 1)->age;
}

bool Sandbox::push_chunk(lua_State* lua, std::string_view text, const char* name, int environment) const {
    if (!is_valid_chunk(lua, text, name) || !compiles(lua, translate(text, has_integers_).text, name))
        return false;
    if (environment != 0) {
        lua_pushvalue(lua, environment);
#if LUA_VERSION_NUM == 501
        luaL_checktype(lua, environment, LUA_TTABLE);
        lua_setfenv(lua, -2);
#else
        lua_setupvalue(lua, -2, 1);
#endif
    }
    give_operators(lua);
    return true;
}

bool Sandbox::push_closure(lua_State* lua, std::uint64_t digest, std::string_view upvalues) {
    luaL_newmetatable(lua, "formic.makers");
    maker_ = fmt::format("{} {}", digest, upvalues);
    lua_getfield(lua, -1, maker_.c_str());
    if (lua_isnil(lua, -1)) {
        const auto found = std::ranges::find(functions_, digest, &InnerFunction::digest);
        if (found == functions_.end()) return lua_pop(lua, 2), false;
        lua_pop(lua, 1);
        push_text(lua, maker_);
        const std::string_view source = source_;
        maker_.assign(static_cast<std::size_t>(std::ranges::count(source.substr(0, found->offset), '\n')),
                      '\n');
        maker_ += fmt::format(
            "return function() {} {} local formic_owner = {{}} function formic_owner{}f{} return "
            "formic_owner.f end",
            upvalues.empty() ? "" : "local", upvalues, found->is_method ? ':' : '.',
            source.substr(found->offset, found->length));
        if (!push_chunk(lua, maker_, name_.c_str())) return lua_pop(lua, 3), false;
        lua_call(lua, 0, 1);
        lua_pushvalue(lua, -1);
        lua_insert(lua, -3);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
    lua_call(lua, 0, 1);
    return true;
}

// Or else the error. It does not raise.
bool Sandbox::push_translated_file() {
    if (!is_valid_chunk(lua_, source_, name_.c_str())) return false;
    Translation translation = translate(source_, false);
    has_integers_ = translation.has_integers && LUA_VERSION_NUM > 501;
    functions_ = std::move(translation.functions);
    return compiles(lua_, translation.text, name_.c_str());
}

Status Sandbox::run(const SourceFile& file, std::string_view text, const std::function<void()>& take) {
    if (!is_lua_whole())
        return Error({Diagnostic{"this program has another Lua than 5.4; from Lua, use require \"formic\"",
                                 file.name()}});
    lua_ = lua_newstate(allocate, this);
    if (lua_ == nullptr) return Error("there is no memory for Lua");
    name_ = "@" + file.name();
    source_ = text;
    const SandboxModes modes;
    bool parsed = false;
    const InstructionLimit limit(lua_);
    std::optional<Diagnostic> failure = protect(lua_, [&] {
        if (!push_translated_file()) {
            // Only an overflow of the parser's stack has been through the handler, which makes a table.
            if (lua_istable(lua_, -1)) refuse("the code nests more deeply than Lua allows, about 200 levels");
            lua_error(lua_);
        }
        parsed = true;
        open_standard_library(lua_);
        give_operators(lua_);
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
    realm_->has_integers = has_integers_;
    lua_setfield(lua_, LUA_REGISTRYINDEX, "formic.realm");
}

}  // namespace formic::lua
