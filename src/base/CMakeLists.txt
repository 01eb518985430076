target_sources(formic_runtime PRIVATE diagnostics.cpp result.cpp source.cpp time.cpp unicode.cpp)
