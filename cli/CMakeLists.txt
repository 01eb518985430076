find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(formic_arguments STATIC
    arguments/automaton.cpp arguments/completion.cpp arguments/dispatch.cpp arguments/flags.cpp)
formic_compile_options(formic_arguments)
target_compile_definitions(formic_arguments PRIVATE FORMIC_VERSION="${PROJECT_VERSION}")
target_compile_options(formic_arguments PRIVATE -O0)  # It runs once, and is slow to optimise.
target_include_directories(formic_arguments PUBLIC .)
target_link_libraries(formic_arguments PRIVATE formic CLI11::CLI11)

add_executable(formic_cli
    check.cpp commands.cpp console.cpp convert.cpp eval_rows.cpp json.cpp json_reporter.cpp main.cpp models.cpp
    text_reporter.cpp)
formic_compile_options(formic_cli)
formic_optimize_lightly(formic_cli)
set_target_properties(formic_cli PROPERTIES OUTPUT_NAME formic RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(formic_cli PRIVATE
    formic_analysis formic_disassembler formic_graph formic_onnx formic_scenario formic formic_runtime
    nlohmann_json::nlohmann_json PkgConfig::formic_runtime_deps)
# Of the copies of a template, the linker keeps the first. So the parts that are not optimised are archives, and come
# after those that are: their copy of std::string would make loading three times slower.
target_link_libraries(formic_cli PRIVATE formic_arguments)
include(automaton/sources.cmake)
include(inspect/sources.cmake)
include(tune.cmake)
