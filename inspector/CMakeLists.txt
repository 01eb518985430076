formic_find_optional(inspector cpp-httplib nlohmann_json)
if(NOT formic_inspector_deps_FOUND)
    return()
endif()

add_library(formic_inspector STATIC
    agent.cpp archive.cpp board.cpp breakpoints.cpp changes.cpp chart.cpp claims.cpp condition.cpp errands.cpp
    export.cpp frame.cpp inspector.cpp journal.cpp json.cpp lens.cpp live.cpp page.cpp playhead.cpp roll.cpp
    server.cpp session.cpp skeletons.cpp values.cpp)
add_library(formic::inspector ALIAS formic_inspector)
formic_compile_options(formic_inspector)
# JSON is slow to optimise, and the runtime's columns are read as several types.
target_compile_options(formic_inspector PRIVATE $<$<NOT:$<CONFIG:Sanitize,Debug>>:-O1> -fno-strict-aliasing)
target_include_directories(formic_inspector PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(formic_inspector
    PUBLIC formic PRIVATE PkgConfig::formic_inspector_deps PkgConfig::formic_runtime_deps Threads::Threads)
set_target_properties(formic_inspector PROPERTIES EXPORT_NAME inspector)
if(FORMIC_INSTALL)
    install(TARGETS formic_inspector EXPORT formic-targets)
endif()

set(FORMIC_INSPECTOR_PAGE "" CACHE STRING "The inspector's index.html if it is built already, or OFF for none")
set(page "${FORMIC_INSPECTOR_PAGE}")
find_program(FORMIC_NPM npm)
if(page STREQUAL "" AND CMAKE_BUILD_TYPE STREQUAL "Sanitize")
    set(page ${CMAKE_CURRENT_SOURCE_DIR}/web/index.html)  # No browser runs there, so the page's frame will do.
elseif(page STREQUAL "" AND FORMIC_NPM AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/web/package-lock.json)
    include(page.cmake)
endif()
set_source_files_properties(page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(page)
    set_source_files_properties(page.cpp PROPERTIES COMPILE_DEFINITIONS FORMIC_PAGE_FILE="${page}" OBJECT_DEPENDS ${page})
    set_target_properties(formic_inspector PROPERTIES FORMIC_PAGE ${page})
elseif(page STREQUAL "" AND FORMIC_BUILD_TOOLS)
    message(WARNING "There is no npm, so the inspector is built without its page. Install Node.js and npm, and "
        "configure again; or pass -DFORMIC_INSPECTOR_PAGE=OFF to do without.")
endif()
