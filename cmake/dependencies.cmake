# The pkg-config modules that each library links. The installed package and formic.pc name the same ones.
set(formic_runtime_modules libhwy fmt libutf8proc libxxhash libzstd)
set(formic_format_modules yaml-0.1 pugixml)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(formic_runtime_deps REQUIRED IMPORTED_TARGET GLOBAL ${formic_runtime_modules})
pkg_check_modules(formic_format_deps REQUIRED IMPORTED_TARGET GLOBAL ${formic_format_modules})

# Looks for the pkg-config modules of an optional part. If they are there, formic_PART_deps_FOUND is true and
# PkgConfig::formic_PART_deps links them. -DFORMIC_WITH_PART=ON insists on them, and OFF leaves the part out.
function(formic_find_optional part)
    string(TOUPPER FORMIC_WITH_${part} option)
    set(${option} AUTO CACHE STRING "Build the part that needs ${ARGN}: ON, OFF, or AUTO for where it is installed")
    if(NOT ${option})
        set(formic_${part}_deps_FOUND FALSE CACHE INTERNAL "")
        return()
    endif()
    # A run of the tests must not pass because a part is missing.
    if(FORMIC_BUILD_TESTS OR NOT ${option} STREQUAL "AUTO")
        set(need REQUIRED)
    else()
        set(need QUIET)
    endif()
    pkg_check_modules(formic_${part}_deps ${need} IMPORTED_TARGET GLOBAL ${ARGN})
    if(formic_${part}_deps_FOUND)
        string(JOIN " " modules ${ARGN})
        set_property(GLOBAL APPEND_STRING PROPERTY formic_find_optional_again
            "    pkg_check_modules(formic_${part}_deps QUIET IMPORTED_TARGET ${modules})\n")
    endif()
endfunction()
