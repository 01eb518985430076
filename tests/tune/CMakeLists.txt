if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()

find_package(nlohmann_json REQUIRED)
formic_add_test(tune_test
    SOURCES checkpoint_test.cpp command_test.cpp fitness_test.cpp library_test.cpp
        page_test.cpp parallel_test.cpp
    LIBRARIES test_sandbox formic::tune nlohmann_json::nlohmann_json)
target_compile_definitions(tune_test PRIVATE FORMIC_COMMAND="$<TARGET_FILE:formic_cli>")
add_dependencies(tune_test formic_cli)

set(page ${PROJECT_SOURCE_DIR}/docs/tuning.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
formic_code_blocks("${text}" cpp code)
file(CONFIGURE OUTPUT tuning_page.inc CONTENT "@code@" @ONLY)
target_include_directories(tune_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

get_target_property(definitions formic_cli COMPILE_DEFINITIONS)
find_program(FORMIC_MPIRUN NAMES mpirun.openmpi mpirun)
if(FORMIC_HAS_MPI IN_LIST definitions AND FORMIC_MPIRUN)
    target_compile_definitions(tune_test PRIVATE FORMIC_MPIRUN="${FORMIC_MPIRUN}")
endif()
