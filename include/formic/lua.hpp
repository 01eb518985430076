// Host functions in Lua 5.4. In code that links `formic::lua`, `load` and the like read `.lua` files too.
#pragma once

#include <string_view>

#include <formic/load.hpp>
#include <formic/result.hpp>
#include <formic/world.hpp>

namespace formic {

/// Runs a Lua file that returns a table of host functions by name, and binds each for every population of the
/// world that declares it. One that none declares is an error, and then nothing is bound.
Status bind_lua(World& world, std::string_view path);
/// The same for the text of such a file.
Status bind_lua_text(World& world, SourceText source);

}  // namespace formic
