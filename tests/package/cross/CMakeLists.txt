# The test of the examples' hashes alone, for scripts/compare-aarch64. It needs few libraries of the other processor.
cmake_minimum_required(VERSION 3.25)
project(formic_cross LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
set(FORMIC_WITH_INSPECTOR OFF CACHE STRING "")
add_subdirectory(${root} formic)
find_package(GTest REQUIRED)
include(GoogleTest)

# Formic adds the scenarios only along with all other tools.
set(PROJECT_SOURCE_DIR ${formic_SOURCE_DIR})
add_subdirectory(${root}/src/tools/scenario scenario)
formic_join_sources(${formic_SOURCE_DIR}/src/tools/scenario)
formic_add_test(same_bits_test SOURCES ${root}/tests/saving/same_bits_test.cpp LIBRARIES formic_scenario)
