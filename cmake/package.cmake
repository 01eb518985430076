# A .deb and a tarball of what is installed. `cpack`, in the build folder, writes both to its folder `packages`.
set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER formic-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_VENDOR "The Formic authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION
    "A designer writes a brain as data. Formic checks it, compiles it once, and runs
it for one agent or a million, with the same bits on every run.

This package has the command, the libraries for C++, C and Lua, the manual and
the examples. The recommended packages are needed only to link from C++.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CPack could write this, but it would warn of each Lua module.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/package/shlibs)
file(WRITE ${CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA} "libformic_c 0 formic (>= ${PROJECT_VERSION})\n")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
    pkgconf libhwy-dev libfmt-dev libutf8proc-dev libxxhash-dev libzstd-dev libyaml-dev libpugixml-dev
    liblua5.4-dev libcpp-httplib-dev nlohmann-json3-dev)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion cmake g++ graphviz love "lua5.4 | luajit" openmpi-bin)

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/stage_package.cmake)
set(CPACK_FORMIC_LIBDIR ${CMAKE_INSTALL_LIBDIR})
set(CPACK_FORMIC_MULTIARCH ${CMAKE_LIBRARY_ARCHITECTURE})
if(TARGET formic_inspector AND FORMIC_INSPECTOR_PAGE STREQUAL "")
    get_target_property(CPACK_FORMIC_PAGE formic_inspector FORMIC_PAGE)
endif()
include(CPack)
