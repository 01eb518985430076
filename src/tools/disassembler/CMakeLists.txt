# Shows the compiled form of a behaviour as text.
add_library(formic_disassembler STATIC code_listing.cpp disassemble.cpp listing.cpp)
formic_compile_options(formic_disassembler)
formic_optimize_lightly(formic_disassembler)
target_link_libraries(formic_disassembler PUBLIC formic_runtime PRIVATE PkgConfig::formic_runtime_deps)
