# Behaviours and host functions in Lua. The modules for Lua and LuaJIT each get a build of their own.
function(formic_add_lua_library name)
    set(sources
        agent_data.cpp agent_methods.cpp api.cpp collections.cpp constructors.cpp double_maths.cpp file_memory.cpp graph.cpp
        hooks.cpp host_calls.cpp host_functions.cpp numbers.cpp originals.cpp packing.cpp reader.cpp realm.cpp sandbox.cpp
        spawning.cpp standard.cpp standard_keys.cpp standard_maths.cpp standard_operators.cpp standard_strings.cpp
        standard_tables.cpp tables.cpp task_data.cpp task_tokens.cpp tokens.cpp translation.cpp user_values.cpp vectors.cpp
        view_methods.cpp views.cpp ../base/platform/locale.cpp)
    add_library(${name} STATIC ${sources})
    formic_compile_options(${name})
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2 -fno-plt>)
    target_compile_definitions(${name} PUBLIC FORMIC_WITH_LUA)
    target_link_libraries(${name} PUBLIC formic PRIVATE PkgConfig::formic_runtime_deps)
endfunction()

formic_find_optional(lua lua5.4)
if(formic_lua_deps_FOUND)
    # It links no Lua, since a module uses that of its host.
    formic_add_lua_library(formic_lua54)
    target_include_directories(formic_lua54 SYSTEM PUBLIC $<BUILD_INTERFACE:${formic_lua_deps_INCLUDE_DIRS}>)

    add_library(formic_lua INTERFACE)
    add_library(formic::lua ALIAS formic_lua)
    target_link_libraries(formic_lua INTERFACE formic_lua54 PkgConfig::formic_lua_deps)
    set_target_properties(formic_lua PROPERTIES EXPORT_NAME lua)
    if(FORMIC_INSTALL)
        install(TARGETS formic_lua formic_lua54 EXPORT formic-targets)
        configure_file(formic-lua.pc.in formic-lua.pc @ONLY)
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/formic-lua.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    endif()
endif()

pkg_check_modules(formic_luajit_deps luajit)
if(formic_luajit_deps_FOUND)
    formic_add_lua_library(formic_luajit)
    target_include_directories(formic_luajit SYSTEM PUBLIC ${formic_luajit_deps_INCLUDE_DIRS})
    set_target_properties(formic_luajit PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
endif()
