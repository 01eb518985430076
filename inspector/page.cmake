# Builds the page in a copy of its sources, so that the source tree stays clean, and sets `page`.
set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(copy ${CMAKE_CURRENT_BINARY_DIR}/web)
set(page ${copy}/dist/index.html)

file(GLOB settings CONFIGURE_DEPENDS LIST_DIRECTORIES false ${web}/*)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*)

add_custom_command(OUTPUT ${copy}/node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${settings} ${copy}
    COMMAND ${FORMIC_NPM} --prefix ${copy} ci --no-audit --no-fund --prefer-offline --loglevel=error
    DEPENDS ${web}/package-lock.json
    COMMENT "Fetching the packages of the inspector's page (-DFORMIC_INSPECTOR_PAGE=OFF leaves it out)"
    VERBATIM)
add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${copy}/src
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${web}/src ${copy}/src
    COMMAND ${CMAKE_COMMAND} -E copy ${settings} ${copy}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/protocol.ts ${CMAKE_CURRENT_BINARY_DIR}
    COMMAND ${FORMIC_NPM} --prefix ${copy} run --silent build
    DEPENDS ${copy}/node_modules/.package-lock.json ${settings} ${sources} protocol.ts
    COMMENT "Building the inspector's page"
    VERBATIM)
file(MAKE_DIRECTORY ${copy})
