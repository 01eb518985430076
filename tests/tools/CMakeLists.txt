if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()

formic_add_test(tools_test SOURCES
    command_test.cpp data_scenario_test.cpp event_scenario_test.cpp graph_test.cpp kind_scenario_test.cpp
    condition_scenario_test.cpp model_command_test.cpp moving_scenario_test.cpp
    overwriting_test.cpp replay_command_test.cpp
    saving_scenario_test.cpp scenario_test.cpp squad_scenario_test.cpp streaming_scenario_test.cpp
    LIBRARIES test_sandbox)
target_compile_definitions(tools_test PRIVATE FORMIC_COMMAND="$<TARGET_FILE:formic_cli>")
add_dependencies(tools_test formic_cli)
