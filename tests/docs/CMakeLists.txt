foreach(page README.md docs/automata.md docs/behaviors.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
    file(READ ${PROJECT_SOURCE_DIR}/${page} text)
    formic_code_blocks("${text}" cpp code)
    cmake_path(GET page STEM name)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "@code@" @ONLY)
    if(name STREQUAL README)
        formic_code_blocks("${text}" yaml code)
        file(CONFIGURE OUTPUT guard.yaml CONTENT "@code@" @ONLY)
    endif()
endforeach()
formic_add_test(snippets_test SOURCES snippets_test.cpp LIBRARIES formic::automata)
target_include_directories(snippets_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_program(FORMIC_PYTHON python3 REQUIRED)
add_test(NAME Docs.LinksResolve COMMAND ${FORMIC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)

if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()
function(formic_follow_page test page)
    add_test(NAME ${test} COMMAND ${FORMIC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py ${page})
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:formic_cli>)
endfunction()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
    cmake_path(GET page STEM name)
    formic_follow_page(Docs.Page.${name} ${page})
endforeach()

formic_follow_page(Docs.BadExamplesAreFound ${CMAKE_CURRENT_SOURCE_DIR}/bad_examples.md)
set_tests_properties(Docs.BadExamplesAreFound PROPERTIES PASS_REGULAR_EXPRESSION
    ":3: nothing runs this.*:7: [^\n]* exits with 2.*:11: [^\n]* prints something else.*:16: [^\n]* does not run")

# The tutorial is followed with the tarball that tests/package unpacks.
set(prefix ${PROJECT_BINARY_DIR}/tests/package/unpacked/tarball)
set_tests_properties(Docs.Page.tutorial PROPERTIES FIXTURES_REQUIRED unpacked
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${prefix}/bin
    ENVIRONMENT "CMAKE_PREFIX_PATH=${prefix};CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
