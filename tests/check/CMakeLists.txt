if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()

formic_add_test(check_test
    SOURCES combinations_test.cpp command_test.cpp conditions_test.cpp cycles_test.cpp data_test.cpp
        deadlock_test.cpp fanout_test.cpp hiding_test.cpp numbers_test.cpp soundness_test.cpp
        structure_test.cpp waiting_test.cpp
    LIBRARIES test_sandbox formic_analysis PkgConfig::formic_runtime_deps)
target_compile_definitions(check_test PRIVATE FORMIC_COMMAND="$<TARGET_FILE:formic_cli>")
add_dependencies(check_test formic_cli)
