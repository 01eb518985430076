# Searches for good values. A game links it only if it tunes with a fitness of its own.
add_library(formic_tune STATIC
    checkpoint.cpp cma_es.cpp copies.cpp genetic.cpp genome.cpp models.cpp settings.cpp tuned_files.cpp tuner.cpp)
add_library(formic::tune ALIAS formic_tune)
formic_compile_options(formic_tune)
formic_optimize_lightly(formic_tune)  # Its time goes on the trials.
target_link_libraries(formic_tune PUBLIC formic PRIVATE PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
if(NOT FORMIC_INSTALL)
    set_target_properties(formic_tune PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(FORMIC_BUILD_TOOLS)
    # A scenario as the fitness.
    add_library(formic_arena STATIC arena/arena.cpp arena/fitness.cpp arena/plot.cpp)
    formic_compile_options(formic_arena)
    formic_optimize_lightly(formic_arena)
    target_link_libraries(formic_arena PUBLIC formic_tune formic_scenario PRIVATE PkgConfig::formic_runtime_deps)
endif()
