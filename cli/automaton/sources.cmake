add_library(formic_automaton_command STATIC automaton/faults.cpp automaton/job.cpp automaton/verbs.cpp)
formic_compile_options(formic_automaton_command)
target_compile_options(formic_automaton_command PRIVATE -O0)  # It only prints, and is slow to optimise.
target_include_directories(formic_automaton_command PRIVATE .)
target_link_libraries(formic_automaton_command PRIVATE
    formic_automaton_files formic_equivalence formic_scenario nlohmann_json::nlohmann_json PkgConfig::formic_runtime_deps)
target_link_libraries(formic_cli PRIVATE formic_automaton_command)
