# Options for all of Formic's own code. Fused multiply-add would change results from one processor to the next.
function(formic_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE
        -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition
        -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${FORMIC_WARNINGS_AS_ERRORS}>:-Werror>)
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)  # A parent project may have no build type.
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    # The kernels keep vectors in arrays, and those of SVE have no size. NEON serves instead.
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
        target_compile_definitions(${target} PRIVATE HWY_DISABLED_TARGETS=HWY_SVE+HWY_SVE2+HWY_SVE_256+HWY_SVE2_128)
    endif()
endfunction()

# For code that no tick runs. It compiles in two thirds of the time.
function(formic_optimize_lightly target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Has those of the targets that exist share the precompiled headers of the standard library and fmt, which saves each
# unit over a second. They must be optimised, as the headers are.
function(formic_share_precompiled_headers)
    if(NOT FORMIC_PRECOMPILE_HEADERS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
        return()
    endif()
    file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
    add_library(library_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
    formic_compile_options(library_headers)
    target_link_libraries(library_headers PRIVATE PkgConfig::formic_runtime_deps)
    set_target_properties(library_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_precompile_headers(library_headers PRIVATE ${formic_standard_headers} <fmt/format.h>)
    foreach(target IN LISTS ARGN)
        if(TARGET ${target})
            formic_reuse_headers(${target} library_headers)
        endif()
    endforeach()
endfunction()

set(formic_standard_headers <algorithm> <bit> <chrono> <cmath> <deque> <filesystem> <fstream> <functional> <map>
    <memory_resource> <mutex> <numeric> <optional> <set> <span> <sstream> <unordered_map> <unordered_set> <variant>)

function(formic_reuse_headers target owner)
    target_precompile_headers(${target} REUSE_FROM ${owner})
    # GCC refuses the headers under a program's -fPIE, and ccache needs the second flag. The third has GCC collect its
    # garbage less often.
    get_target_property(type ${target} TYPE)
    target_compile_options(${target} PRIVATE
        $<$<STREQUAL:${type},EXECUTABLE>:-fPIC> -fpch-preprocess --param=ggc-min-heapsize=600000)
endfunction()

function(formic_test_options target)
    formic_compile_options(${target})
    target_compile_options(${target} PRIVATE -O0)  # Compiling tests takes longer than running them.
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${target} PRIVATE FORMIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE GTest::gmock)
    if(TARGET test_headers AND NOT target STREQUAL "test_headers")
        formic_reuse_headers(${target} test_headers)
    endif()
endfunction()

# A test program for one area of the product.
function(formic_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE formic::formic GTest::gtest_main ${arg_LIBRARIES})
    formic_test_options(${name})
    if(formic_has_lld)
        target_link_options(${name} PRIVATE -fuse-ld=lld)  # An edit to the runtime links every test again.
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

# Compiles each folder of each target as one unit. Most of a small file's time goes on its headers, so this is
# several times quicker, for the linter too. It means that private names must differ within a folder.
# -DCMAKE_UNITY_BUILD=OFF compiles file by file, which is quicker after a small edit.
function(formic_join_sources directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(decided ${target} UNITY_BUILD)
        get_target_property(sources ${target} SOURCES)
        list(LENGTH sources count)
        if(count LESS 2 OR NOT decided STREQUAL "decided-NOTFOUND")
            continue()
        endif()
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
        foreach(source IN LISTS sources)
            cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
            cmake_path(GET source PARENT_PATH folder)
            cmake_path(GET folder FILENAME group)
            get_source_file_property(chosen ${source} TARGET_DIRECTORY ${target} UNITY_GROUP)
            if(NOT chosen)
                set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
            endif()
        endforeach()
    endforeach()
    get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        formic_join_sources(${child})
    endforeach()
endfunction()
