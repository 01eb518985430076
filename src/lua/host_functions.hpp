#pragma once

#include <memory>

#include "lua/realm.hpp"

namespace formic::lua {

/// Binds the function at `index`, or for a task the table of functions. It raises or throws if that is
/// refused. The binding keeps `owner` alive.
void bind_host_function(lua_State* lua, Realm& realm, Population& population, std::string_view name,
                        int index, const std::shared_ptr<void>& owner = nullptr);

}  // namespace formic::lua
