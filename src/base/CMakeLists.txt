target_sources(formic_runtime PRIVATE
    calculate_rows.cpp diagnostics.cpp output_file.cpp result.cpp source.cpp time.cpp unicode.cpp)
