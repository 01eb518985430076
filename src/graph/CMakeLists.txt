# Draws behaviours.
add_library(formic_graph STATIC diagram.cpp dot.cpp mermaid.cpp)
formic_compile_options(formic_graph)
target_link_libraries(formic_graph PUBLIC formic_runtime PRIVATE PkgConfig::formic_runtime_deps)
