target_sources(formic_runtime PRIVATE diagnostics.cpp output_file.cpp result.cpp source.cpp time.cpp unicode.cpp)
