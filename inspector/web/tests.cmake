# Tests in a browser. They add nothing under a sanitizer, where the server has tests of its own.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
    return()
endif()

find_program(FORMIC_NODE NAMES node nodejs REQUIRED)
# Playwright is among the packages that the page was built with.
get_target_property(formic_page formic_inspector FORMIC_PAGE)
cmake_path(SET formic_page_packages NORMALIZE ${formic_page}/../..)
add_test(NAME Inspector.InABrowser
    COMMAND ${FORMIC_NODE} ${CMAKE_CURRENT_LIST_DIR}/tests/browser.test.js
    WORKING_DIRECTORY ${formic_page_packages})
set_tests_properties(Inspector.InABrowser PROPERTIES ENVIRONMENT FORMIC=$<TARGET_FILE:formic_cli> COST 40)
