rockspec_format = "3.0"
package = "formic"
version = "scm-1"

-- Build it from a checkout, with `luarocks make`.
source = { url = "file://." }

description = {
  summary = "An engine for game characters' behaviour",
  detailed = "For Lua 5.4 and LuaJIT. It needs CMake, a C++20 compiler and the libraries that README.md names.",
  license = "MIT",
}

dependencies = { "lua >= 5.1, < 5.5, ~= 5.2, ~= 5.3" }
supported_platforms = { "unix" }

local lua_version = "`$(LUA) -e 'io.write(_VERSION:sub(5))'`"

build = {
  type = "command",
  build_command = "cmake -S . -B build/rock -DFORMIC_BUILD_TOOLS=OFF -DFORMIC_INSTALL=OFF"
    .. " && cmake --build build/rock --target formic_module_" .. lua_version,
  install_command = "cp build/rock/lua/" .. lua_version .. "/formic.so '$(LIBDIR)'",
  copy_directories = { "bindings/lua/library" },
}
