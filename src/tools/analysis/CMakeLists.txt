# Finds bugs in behaviours without running them.
pkg_check_modules(formic_z3 REQUIRED IMPORTED_TARGET z3)

add_library(formic_analysis STATIC
    bounds.cpp check.cpp clocks.cpp code_walk.cpp combinations.cpp conditions.cpp cycles.cpp deadlocks.cpp fuzzy_gaps.cpp
    handlers.cpp held_waits.cpp large_numbers.cpp mergeable.cpp outline.cpp paths.cpp prover.cpp reach.cpp
    rehearsal.cpp rivalry.cpp search.cpp solver.cpp spawning.cpp subject.cpp symbolic.cpp symbolic_sets.cpp terms.cpp usage.cpp)
formic_compile_options(formic_analysis)
formic_optimize_lightly(formic_analysis)
target_link_libraries(formic_analysis PUBLIC formic PRIVATE PkgConfig::formic_z3 PkgConfig::formic_runtime_deps)
