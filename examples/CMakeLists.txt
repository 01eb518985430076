add_executable(formic_example_host host/main.cpp)
formic_compile_options(formic_example_host)
target_link_libraries(formic_example_host PRIVATE formic::formic)
add_test(NAME examples.host COMMAND formic_example_host WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/host)
set_tests_properties(examples.host PROPERTIES
    PASS_REGULAR_EXPRESSION "^1.5 s: lookout 0 sounds the horn\n1 of 2 lookouts saw the player\n$")

# For the linter only: the tutorial's test builds this game, as a project of its own.
add_library(formic_example_stealth OBJECT EXCLUDE_FROM_ALL stealth/main.cpp)
formic_compile_options(formic_example_stealth)
target_link_libraries(formic_example_stealth PRIVATE formic::formic)

if(FORMIC_BUILD_TOOLS)
    # On a copy, since a scenario saves beside itself.
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/copy)
    add_test(NAME examples.scenarios COMMAND sh -c [[rm -rf "$2" && cp -R "$1" "$2" && "$0" test "$2"]]
        $<TARGET_FILE:formic_cli> ${CMAKE_CURRENT_SOURCE_DIR} ${copy})
endif()
