# `require "formic"`: one source, and a module for each Lua. LuaJIT goes by the version 5.1.
function(formic_add_lua_module version library)
    # A stock Lua cannot load code that was built with a sanitizer.
    if(NOT TARGET ${library} OR CMAKE_BUILD_TYPE STREQUAL "Sanitize")
        return()
    endif()
    set(name formic_module_${version})
    add_library(${name} MODULE
        call.cpp columns.cpp populations.cpp programs.cpp reflection.cpp saving.cpp worlds.cpp)
    formic_compile_options(${name})
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2 -fno-plt -ftree-vectorize>)
    target_compile_definitions(${name} PRIVATE FORMIC_VERSION="${PROJECT_VERSION}")
    target_link_libraries(${name} PRIVATE ${library} PkgConfig::formic_runtime_deps)

    # It is never unloaded, since a closing Lua can still run finalizers that call it.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    if(APPLE)
        target_link_options(${name} PRIVATE LINKER:-undefined,dynamic_lookup,-exported_symbol,_luaopen_formic)
    else()
        target_link_options(${name} PRIVATE LINKER:-z,nodelete,--version-script=${exports})
    endif()
    set_target_properties(${name} PROPERTIES
        PREFIX "" OUTPUT_NAME formic LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lua/${version} LINK_DEPENDS ${exports})
    if(FORMIC_INSTALL)
        install(TARGETS ${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/${version})
        install(FILES library/formic.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/formic/luals)
    endif()
endfunction()

formic_add_lua_module(5.4 formic_lua54)
formic_add_lua_module(5.1 formic_luajit)
