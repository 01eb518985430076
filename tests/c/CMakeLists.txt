# A C99 program that passes if it exits with 0. It runs in `folder`, where it may write files.
function(formic_add_c_test target source test_name folder)
    add_executable(${target} ${source})
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 20)
    target_compile_options(${target} PRIVATE -O0 -UNDEBUG
        -pedantic -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${FORMIC_WARNINGS_AS_ERRORS}>:-Werror>)
    target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L FORMIC_PROJECT_VERSION="${PROJECT_VERSION}")
    target_link_libraries(${target} PRIVATE formic::c Threads::Threads)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)  # For a sanitizer's C++ part.
    add_test(NAME ${test_name} COMMAND ${target} WORKING_DIRECTORY ${folder})
endfunction()

set(here ${CMAKE_CURRENT_BINARY_DIR})
formic_add_c_test(c_agents_test agents_test.c C.AgentsDataMailAndReports ${here})
formic_add_c_test(c_host_test host_test.c C.HostFunctionsTasksAndServices ${here})
formic_add_c_test(c_collections_test collections_test.c C.ListsMapsMomentsAndUserValues ${here})
formic_add_c_test(c_saving_test saving_test.c C.SavingAndReloading ${here})
formic_add_c_test(c_groups_test groups_test.c C.Groups ${here})
formic_add_c_test(c_reflection_test reflection_test.c C.Reflection ${here})
formic_add_c_test(c_options_test options_test.c C.OlderAndNewerOptions ${here})
formic_add_c_test(c_layout_test layout_test.c C.LayoutsAndConstantsStay ${here})
formic_add_c_test(c_bad_input_test bad_input_test.c C.BadInput ${here})
formic_add_c_test(c_exception_test exception_test.cpp C.NoExceptionLeaves ${here})
formic_add_c_test(c_sentry game/sentry.c C.TheSentryReachesItsTotals ${PROJECT_SOURCE_DIR}/bench)
if(TARGET formic_lua)
    formic_add_c_test(c_lua_test lua_test.c C.LuaBehavioursLoad ${here})
endif()
if(TARGET formic_module_5.1)
    add_test(NAME C.AHostWithAnotherLuaIsRefusedLuaFiles WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND luajit tests/c/foreign_lua_test.lua $<TARGET_FILE:formic_c>)
endif()

# Runs the C example of a page of docs/ in `folder`, beside its guard.yaml. It must print the page's text.
function(formic_add_c_page_test page folder test_name)
    set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} page_text)
    formic_code_blocks("${page_text}" c page_c)
    formic_code_blocks("${page_text}" yaml page_yaml)
    file(CONFIGURE OUTPUT ${folder}/page.c CONTENT "@page_c@" @ONLY)
    file(CONFIGURE OUTPUT ${folder}/guard.yaml CONTENT "@page_yaml@" @ONLY)
    formic_add_c_test(c_${folder} ${here}/${folder}/page.c ${test_name} ${here}/${folder})
    formic_code_blocks("${page_text}" text page_output)
    set_tests_properties(${test_name} PROPERTIES PASS_REGULAR_EXPRESSION "^${page_output}$")
endfunction()

formic_add_c_page_test(c-api page Docs.TheCExampleRuns)
formic_add_c_page_test(reflection reflection_page Docs.TheCReflectionExampleRuns)

set(compare ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER}
    ${CMAKE_CURRENT_SOURCE_DIR}/compare-symbols ${PROJECT_SOURCE_DIR}/include/formic/formic.h)
add_test(NAME C.OnlyTheHeaderIsExported COMMAND ${compare} --defined-only $<TARGET_FILE:formic_c>)
add_test(NAME C.EveryFunctionIsTested COMMAND ${compare} --undefined-only
    $<TARGET_FILE:c_agents_test> $<TARGET_FILE:c_host_test> $<TARGET_FILE:c_saving_test>
    $<TARGET_FILE:c_reflection_test> $<TARGET_FILE:c_collections_test> $<TARGET_FILE:c_groups_test>)

if(FORMIC_TEST_PACKAGE)
    add_test(NAME Package.CGamesBuildAgainstAnInstallation
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-games ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${here}/page)
    set_property(TEST Package.CGamesBuildAgainstAnInstallation PROPERTY ENVIRONMENT
        CC=${CMAKE_C_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR} LIBDIR=${CMAKE_INSTALL_LIBDIR})
endif()
