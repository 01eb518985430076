# Builds the page in a copy of its sources, so that the source tree stays clean, and sets `page`.
set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(copy ${CMAKE_CURRENT_BINARY_DIR}/web)
set(page ${copy}/dist/index.html)

file(GLOB settings CONFIGURE_DEPENDS LIST_DIRECTORIES false ${web}/*)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*)

add_custom_command(OUTPUT ${page} ${copy}/built
    COMMAND ${CMAKE_COMMAND} -DNPM=${FORMIC_NPM} -DCOPY=${copy} -DSTAMP=${copy}/built -DBUILD=${CMAKE_BINARY_DIR}
        -DSEVERITY=$<IF:$<BOOL:${FORMIC_WARNINGS_AS_ERRORS}>,FATAL_ERROR,WARNING>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/build_page.cmake
    DEPENDS ${settings} ${sources} protocol.ts build_page.cmake
    COMMENT "Building the inspector's page"
    VERBATIM)
