# The C API: one shared library that holds all of the engine, and exports formic.h alone.
add_library(formic_c SHARED
    boundary.cpp collections.cpp columns.cpp handles.cpp hosted_world.cpp host_functions.cpp populations.cpp
    programs.cpp reflection.cpp saving.cpp worlds.cpp)
add_library(formic::c ALIAS formic_c)
formic_compile_options(formic_c)
target_compile_definitions(formic_c PRIVATE FORMIC_VERSION="${PROJECT_VERSION}")
target_include_directories(formic_c PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(formic_c PRIVATE formic::formic PkgConfig::formic_runtime_deps)
if(TARGET formic_lua)
    target_link_libraries(formic_c PRIVATE formic_lua)
endif()

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Without --exclude-libs, the names with C linkage inside the static libraries would match the map too.
if(NOT APPLE AND NOT WIN32)
    target_link_options(formic_c PRIVATE "LINKER:--version-script=${exports}" LINKER:--exclude-libs=ALL)
endif()
set_target_properties(formic_c PROPERTIES
    EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports}
    INTERFACE_COMPILE_FEATURES "")  # Its users need no C++ compiler.

if(FORMIC_INSTALL)
    include(GNUInstallDirs)
    install(TARGETS formic_c EXPORT formic-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(FILES include/formic.h TYPE INCLUDE)
    file(RELATIVE_PATH headers_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(formic-c.pc.in formic-c.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/formic-c.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
