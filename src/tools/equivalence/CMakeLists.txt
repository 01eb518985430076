# Flattens behaviours into automata, compares them, and writes them back.
add_library(formic_equivalence STATIC
    equivalence.cpp code.cpp evidence.cpp explore.cpp flat.cpp instrument.cpp meanings.cpp names.cpp scenario_text.cpp
    counterexamples.cpp write_back.cpp)
formic_compile_options(formic_equivalence)
formic_optimize_lightly(formic_equivalence)
target_link_libraries(formic_equivalence PUBLIC formic formic_automata
    PRIVATE formic_analysis formic_scenario PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
