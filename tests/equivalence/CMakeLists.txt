if(NOT TARGET formic_equivalence)
    return()
endif()

formic_add_test(equivalence_test SOURCES
    data_test.cpp difference_test.cpp equivalence_test.cpp flatten_test.cpp minimal_test.cpp property_test.cpp
    refusal_test.cpp
    LIBRARIES formic_equivalence)
target_compile_definitions(equivalence_test PRIVATE FORMIC_COMMAND="$<TARGET_FILE:formic_cli>")
add_dependencies(equivalence_test formic_cli)
