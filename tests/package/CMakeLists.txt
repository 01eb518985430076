# Building this is the test: each public header compiles alone, without exceptions or RTTI.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/formic/*)
set(sources)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
add_library(formic_headers_alone OBJECT ${sources})
formic_compile_options(formic_headers_alone)
target_compile_options(formic_headers_alone PRIVATE -fno-exceptions -fno-rtti -Wpedantic)
target_link_libraries(formic_headers_alone PRIVATE formic::runtime)
set_target_properties(formic_headers_alone PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

# With the whole archive, any use of a higher layer fails the link, even in code that this program never calls.
add_executable(formic_runtime_alone game/runtime_alone.cpp)
formic_compile_options(formic_runtime_alone)
target_link_libraries(formic_runtime_alone PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,formic_runtime>)
add_test(NAME Package.RuntimeWorksAlone COMMAND formic_runtime_alone)

set(check_layers -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
add_test(NAME Layers.IncludesPointDown COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_layers})

set(misplaced ${CMAKE_CURRENT_BINARY_DIR}/misplaced)
file(WRITE ${misplaced}/src/runtime/up.cpp "#include \"compiler/compile.hpp\"\n")
add_test(NAME Layers.AnIncludeThatPointsUpIsFound COMMAND ${CMAKE_COMMAND} -DROOT=${misplaced} ${check_layers})
set_tests_properties(Layers.AnIncludeThatPointsUpIsFound PROPERTIES
    PASS_REGULAR_EXPRESSION "src/runtime/up.cpp may not have")

foreach(way find_package pkg_config fetch_content)
    add_test(NAME Package.GameBuildsThrough.${way}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-game ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_property(TEST Package.GameBuildsThrough.${way} PROPERTY ENVIRONMENT
        CXX=${CMAKE_CXX_COMPILER} CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
        CMAKE_GENERATOR=${CMAKE_GENERATOR} LIBDIR=${CMAKE_INSTALL_LIBDIR} MODULES=${formic_modules})
endforeach()
# It compiles both libraries again, so it starts first.
set_tests_properties(Package.GameBuildsThrough.fetch_content PROPERTIES COST 1000 TIMEOUT 1200)
