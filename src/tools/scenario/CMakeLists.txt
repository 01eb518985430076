# Reads and runs scenarios, and replays recordings.
add_library(formic_scenario STATIC
    account.cpp cast.cpp chronicle.cpp condition.cpp find.cpp namebook.cpp names.cpp numbers.cpp observe.cpp
    observe_items.cpp offstage.cpp probe.cpp read.cpp read_agents.cpp read_conditions.cpp read_expectations.cpp read_files.cpp
    read_host.cpp read_items.cpp read_steps.cpp read_tasks.cpp read_values.cpp replay.cpp run.cpp scenery.cpp stage.cpp
    stand_ins.cpp task_stand_ins.cpp)
formic_compile_options(formic_scenario)
target_link_libraries(formic_scenario PUBLIC formic formic_lua PRIVATE PkgConfig::formic_runtime_deps)
formic_optimize_lightly(formic_scenario)
