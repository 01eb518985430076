target_sources(formic_runtime PRIVATE
    program.cpp program_data.cpp reflect.cpp)
