find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(formic_cli
    arguments.cpp commands.cpp console.cpp convert.cpp json_reporter.cpp main.cpp models.cpp number_rows.cpp
    text_reporter.cpp)
formic_compile_options(formic_cli)
set_target_properties(formic_cli PROPERTIES OUTPUT_NAME formic RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(arguments.cpp PROPERTIES
    COMPILE_DEFINITIONS FORMIC_VERSION="${PROJECT_VERSION}"
    COMPILE_OPTIONS -O0)  # It runs once, and is slow to optimise.
target_link_libraries(formic_cli PRIVATE
    formic_graph formic_onnx formic_scenario CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::formic_runtime_deps)
include(tune.cmake)
