# Options for all of Formic's own code. Fused multiply-add would change results from one processor to the next.
function(formic_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE
        -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition
        -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${FORMIC_WARNINGS_AS_ERRORS}>:-Werror>)
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)  # A parent project may have no build type.
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# A test program for one area of the product.
function(formic_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    formic_compile_options(${name})
    target_compile_options(${name} PRIVATE -O0)  # Compiling tests takes longer than running them.
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name} PRIVATE FORMIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name} PRIVATE formic::formic GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()
