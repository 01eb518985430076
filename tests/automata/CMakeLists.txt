if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()

formic_add_test(automata_test
    SOURCES
        brute_force.cpp command_test.cpp comparison_test.cpp corpus_test.cpp files_test.cpp library_test.cpp
        transfer_test.cpp
    LIBRARIES test_sandbox formic_automaton_files)
target_compile_definitions(automata_test PRIVATE FORMIC_COMMAND="$<TARGET_FILE:formic_cli>")
add_dependencies(automata_test formic_cli)
