# Finds bugs in behaviours without running them.
pkg_check_modules(formic_z3 REQUIRED IMPORTED_TARGET z3)

add_library(formic_analysis STATIC
    code_walk.cpp combinations.cpp prover.cpp search.cpp solver.cpp symbolic.cpp terms.cpp)
formic_compile_options(formic_analysis)
target_compile_options(formic_analysis PRIVATE -O1)  # Build time counts for more here.
target_link_libraries(formic_analysis PUBLIC formic PRIVATE PkgConfig::formic_z3 PkgConfig::formic_runtime_deps)
