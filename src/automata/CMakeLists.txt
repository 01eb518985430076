# Mealy and Moore machines, DFAs and NFAs. A game links it only if it uses them.
add_library(formic_automata STATIC
    degradation.cpp determinize.cpp difference.cpp input_sets.cpp isomorphism.cpp minimize.cpp morph.cpp natural.cpp
    partitions.cpp ranking.cpp run.cpp sequences.cpp table.cpp transfer.cpp)
add_library(formic::automata ALIAS formic_automata)
formic_compile_options(formic_automata)
target_compile_options(formic_automata PRIVATE $<$<CONFIG:Release>:-O2>)  # It waits for memory, so -O3 gains nothing.
target_link_libraries(formic_automata PUBLIC formic_runtime PRIVATE PkgConfig::formic_runtime_deps)
set_target_properties(formic_automata PROPERTIES EXPORT_NAME automata)
if(FORMIC_INSTALL)
    install(TARGETS formic_automata EXPORT formic-targets)
else()
    set_target_properties(formic_automata PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
