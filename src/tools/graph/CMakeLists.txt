# Draws behaviours.
add_library(formic_graph STATIC curve_svg.cpp diagram.cpp dot.cpp fuzzy_svg.cpp mermaid.cpp plot.cpp)
formic_compile_options(formic_graph)
formic_optimize_lightly(formic_graph)
target_link_libraries(formic_graph PUBLIC formic PRIVATE PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
