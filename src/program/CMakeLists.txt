target_sources(formic_runtime PRIVATE
    memory_description.cpp program.cpp program_data.cpp reflect.cpp takeovers.cpp)
