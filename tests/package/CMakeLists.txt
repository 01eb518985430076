# Building this is the test: the public headers compile without exceptions or RTTI. The linter compiles each alone.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/formic/*)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT public_headers.cpp CONTENT "${includes}")
add_library(formic_public_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/public_headers.cpp)
formic_compile_options(formic_public_headers)
target_compile_options(formic_public_headers PRIVATE -fno-exceptions -fno-rtti -Wpedantic)
target_link_libraries(formic_public_headers PRIVATE formic::runtime)
set_target_properties(formic_public_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF )

# With the whole archive, any use of a higher layer fails the link, even in code that this program never calls.
add_executable(formic_runtime_alone game/runtime_alone.cpp)
formic_compile_options(formic_runtime_alone)
target_link_libraries(formic_runtime_alone PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,formic_runtime>)
add_test(NAME Package.RuntimeWorksAlone COMMAND formic_runtime_alone)

# One of the Pythons on the PATH may lack the system's modules.
function(formic_has_schema_modules accepted python)
    execute_process(COMMAND ${python} -c "import jsonschema, yaml" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${accepted} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(FORMIC_SCHEMA_PYTHON python3 VALIDATOR formic_has_schema_modules REQUIRED)
set(python ${FORMIC_SCHEMA_PYTHON} -B)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME Layers COMMAND ${python} ${here}/layers_test.py ${PROJECT_SOURCE_DIR})

function(formic_add_game_test way formic)
    add_test(NAME Package.GameBuildsThrough.${way} COMMAND ${here}/build-game ${way} ${PROJECT_SOURCE_DIR} ${formic})
    set_property(TEST Package.GameBuildsThrough.${way} PROPERTY ENVIRONMENT
        CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}" BUILD_TYPE=$<CONFIG>
        CMAKE_GENERATOR=${CMAKE_GENERATOR} LIBDIR=${CMAKE_INSTALL_LIBDIR} MODULES=${formic_modules}
        PYTHON=${FORMIC_SCHEMA_PYTHON})
endfunction()
formic_add_game_test(fetch_content ${PROJECT_BINARY_DIR})

if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()

set(with_formic ${CMAKE_COMMAND} -E env FORMIC=$<TARGET_FILE:formic_cli>)
foreach(suite Keys Files)
    add_test(NAME Schemas.${suite} COMMAND ${with_formic} ${python} ${here}/schema_test.py ${suite})
endforeach()
foreach(shell bash zsh fish)
    find_program(FORMIC_TEST_${shell} ${shell})
    if(FORMIC_TEST_${shell})
        add_test(NAME Completion.${shell} COMMAND ${with_formic} ${python} ${here}/completion_test.py ${shell})
    endif()
endforeach()

add_test(NAME Package.OnlyPackingNeedsThePage COMMAND ${here}/fail-the-page ${PROJECT_SOURCE_DIR})

set(unpacked ${CMAKE_CURRENT_BINARY_DIR}/unpacked)
add_test(NAME Package.PacksAndUnpacks COMMAND ${here}/pack-and-unpack ${PROJECT_BINARY_DIR} ${unpacked})
set_tests_properties(Package.PacksAndUnpacks PROPERTIES FIXTURES_SETUP unpacked)

add_test(NAME Package.TheTarballRunsTheColony COMMAND ${here}/use-package ${unpacked}/tarball ${CMAKE_INSTALL_LIBDIR})
formic_add_game_test(find_package ${unpacked}/tarball)
formic_add_game_test(pkg_config ${unpacked}/tarball)
set(users Package.TheTarballRunsTheColony Package.GameBuildsThrough.find_package Package.GameBuildsThrough.pkg_config)
if(EXISTS /etc/debian_version)
    add_test(NAME Package.TheDebRunsTheColony
        COMMAND ${here}/use-package ${unpacked}/deb/usr lib/${CMAKE_LIBRARY_ARCHITECTURE})
    add_test(NAME Package.TheDebNamesWhatItNeeds COMMAND ${here}/check-depends ${unpacked}/deb)
    list(APPEND users Package.TheDebRunsTheColony Package.TheDebNamesWhatItNeeds)
endif()
set_tests_properties(${users} PROPERTIES FIXTURES_REQUIRED unpacked)
