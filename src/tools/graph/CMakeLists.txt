# Draws behaviours.
add_library(formic_graph STATIC diagram.cpp dot.cpp fuzzy_svg.cpp mermaid.cpp)
formic_compile_options(formic_graph)
formic_optimize_lightly(formic_graph)
target_link_libraries(formic_graph PUBLIC formic_runtime PRIVATE PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
