# Reads and writes automata as DOT, KISS2 and CSV.
pkg_check_modules(formic_cgraph REQUIRED IMPORTED_TARGET GLOBAL libcgraph)

add_library(formic_automaton_files STATIC
    assembly.cpp csv_matrix.cpp csv_table.cpp csv_writer.cpp dot.cpp dot_formulas.cpp dot_graph.cpp dot_text.cpp
    files.cpp kiss2.cpp)
formic_compile_options(formic_automaton_files)
formic_optimize_lightly(formic_automaton_files)
target_link_libraries(formic_automaton_files
    PUBLIC formic_automata formic PRIVATE PkgConfig::formic_cgraph PkgConfig::formic_runtime_deps)
