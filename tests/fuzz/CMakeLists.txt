# Only scripts/fuzz builds this. It is declared everywhere so that the linter reads it.
if(NOT FORMIC_BUILD_TOOLS OR NOT TARGET formic_inspector)
    return()
endif()

add_executable(formic_fuzz EXCLUDE_FROM_ALL
    behaviors.cpp exercise.cpp input.cpp inspector.cpp main.cpp models.cpp sealed_files.cpp tools.cpp
    ${PROJECT_SOURCE_DIR}/cli/console.cpp ${PROJECT_SOURCE_DIR}/cli/eval_rows.cpp)
formic_compile_options(formic_fuzz)
target_compile_options(formic_fuzz PRIVATE -O0)
target_include_directories(formic_fuzz PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(formic_fuzz PRIVATE FORMIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_options(formic_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(formic_fuzz PRIVATE
    formic_arena formic_automaton_files formic_inspector formic_onnx PkgConfig::formic_runtime_deps)
