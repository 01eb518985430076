if(NOT TARGET formic_inspector)
    target_sources(formic_cli PRIVATE inspect/absent.cpp)
    return()
endif()

add_library(formic_inspect_command STATIC inspect/inspect.cpp)
formic_compile_options(formic_inspect_command)
target_compile_options(formic_inspect_command PRIVATE -O0)
target_include_directories(formic_inspect_command PRIVATE . ${PROJECT_SOURCE_DIR})
target_link_libraries(formic_inspect_command PRIVATE
    formic_analysis formic_inspector formic_lua nlohmann_json::nlohmann_json)
target_link_libraries(formic_cli PRIVATE formic_inspect_command formic_inspector)
