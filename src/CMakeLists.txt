# What a game needs to run compiled programs.
add_library(formic_runtime STATIC)
add_library(formic::runtime ALIAS formic_runtime)
formic_compile_options(formic_runtime)
target_include_directories(formic_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(formic_runtime PRIVATE PkgConfig::formic_runtime_deps Threads::Threads)
add_subdirectory(base)
add_subdirectory(runtime)

# Adds loading, the builder and the compiler.
add_library(formic STATIC)
add_library(formic::formic ALIAS formic)
formic_compile_options(formic)
target_link_libraries(formic PUBLIC formic_runtime PRIVATE PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
add_subdirectory(model)
add_subdirectory(expr)
add_subdirectory(compiler)
add_subdirectory(formats)
add_subdirectory(replay)

if(FORMIC_BUILD_TOOLS)
    add_subdirectory(graph)
    add_subdirectory(scenario)
endif()
