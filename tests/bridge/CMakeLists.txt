if(NOT TARGET formic_bridge)
    return()
endif()

formic_add_test(bridge_test SOURCES
    difference_test.cpp equivalence_test.cpp flatten_test.cpp minimal_test.cpp property_test.cpp refusal_test.cpp
    LIBRARIES formic_bridge)
target_compile_definitions(bridge_test PRIVATE FORMIC_COMMAND="$<TARGET_FILE:formic_cli>")
add_dependencies(bridge_test formic_cli)
