target_sources(formic_runtime PRIVATE
    program_data.cpp)
