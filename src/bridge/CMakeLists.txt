# Flattens behaviours into automata, compares them, and writes them back.
add_library(formic_bridge STATIC
    bridge.cpp code.cpp evidence.cpp explore.cpp flat.cpp formula.cpp instrument.cpp meanings.cpp names.cpp
    scenario_text.cpp witnesses.cpp write_back.cpp)
formic_compile_options(formic_bridge)
formic_optimize_lightly(formic_bridge)
target_link_libraries(formic_bridge PUBLIC formic formic_automata
    PRIVATE formic_analysis formic_scenario PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
