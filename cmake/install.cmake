# The installed tree names no path of its own, so it can be moved.
#
# An optional library installs itself from its own folder:
#
#     formic_find_optional(lua lua5.4)
#     if(NOT formic_lua_deps_FOUND)
#         return()
#     endif()
#     add_library(formic_lua STATIC ...)
#     target_link_libraries(formic_lua PUBLIC formic PRIVATE PkgConfig::formic_lua_deps)
#     set_target_properties(formic_lua PROPERTIES EXPORT_NAME lua)
#     if(FORMIC_INSTALL)
#         install(TARGETS formic_lua EXPORT formic-targets)
#     endif()
#
# formic-config.cmake repeats each such search, quietly. So only a project that links formic::lua needs Lua, and
# find_package(formic COMPONENTS lua) says whether it can.
include(CMakePackageConfigHelpers)

set_target_properties(formic_runtime PROPERTIES EXPORT_NAME runtime)
set_target_properties(formic_tune PROPERTIES EXPORT_NAME tune)
install(TARGETS formic formic_runtime formic_tune EXPORT formic-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/formic TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(TARGET formic_cli)
    install(TARGETS formic_cli)
    install(FILES CHANGELOG.md README.md TYPE DOC)
    install(DIRECTORY docs TYPE DOC)
    # Not among the docs, which small systems leave out.
    install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/formic
        REGEX "/examples/(CMakeLists\\.txt|\\.gitignore)$|\\.(snap|checkpoint|fitness\\.svg)$" EXCLUDE)
    install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/formic)
    install(FILES cli/completion/formic.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME formic)
    install(FILES cli/completion/_formic DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
    install(FILES cli/completion/formic.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

string(JOIN " " formic_modules ${formic_runtime_modules} ${formic_format_modules})
file(RELATIVE_PATH formic_headers_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_property(formic_find_optional_again GLOBAL PROPERTY formic_find_optional_again)
set(generated ${PROJECT_BINARY_DIR}/package)
configure_file(cmake/formic.pc.in ${generated}/formic.pc @ONLY)
configure_file(cmake/formic-config.cmake.in ${generated}/formic-config.cmake @ONLY)
write_basic_package_version_file(${generated}/formic-config-version.cmake COMPATIBILITY SameMajorVersion)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/formic)
install(EXPORT formic-targets NAMESPACE formic:: DESTINATION ${package_dir})
install(FILES ${generated}/formic-config.cmake ${generated}/formic-config-version.cmake DESTINATION ${package_dir})
install(FILES ${generated}/formic.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
