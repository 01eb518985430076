# Reads and runs scenarios.
add_library(formic_scenario STATIC
    cast.cpp chronicle.cpp find.cpp names.cpp numbers.cpp observe.cpp read.cpp read_agents.cpp read_events.cpp
    read_expectations.cpp read_host.cpp read_steps.cpp read_values.cpp report.cpp run.cpp stage.cpp stand_ins.cpp)
formic_compile_options(formic_scenario)
target_link_libraries(formic_scenario PUBLIC formic PRIVATE PkgConfig::formic_runtime_deps)
