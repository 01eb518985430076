target_sources(formic_runtime PRIVATE
    code.cpp memory_description.cpp program.cpp program_data.cpp reflect.cpp takeovers.cpp)
