formic_add_test(runtime_tests SOURCES
    archetype_test.cpp continue_test.cpp host_collections_test.cpp host_values_test.cpp recorded_collections_test.cpp
    corner_test.cpp event_test.cpp fault_test.cpp host_test.cpp mail_test.cpp population_test.cpp
    post_office_test.cpp sentry_test.cpp signal_test.cpp squad_test.cpp states_test.cpp task_test.cpp tick_test.cpp tree_test.cpp)
target_include_directories(runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench)
# It computes 200 million inputs.
set_source_files_properties(sentry_test.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

formic_add_test(coordination_tests SOURCES claim_test.cpp defer_test.cpp interruption_test.cpp task_result_test.cpp
    kept_result_test.cpp recorded_coordination_test.cpp)
formic_add_test(crowd_tests SOURCES crowd_size_test.cpp pacing_test.cpp sensing_test.cpp)
formic_add_test(allocation_tests SOURCES allocation_test.cpp)

# Joins the blocks of one language in a Markdown text.
function(formic_code_blocks text language result)
    set(code "")
    while(text MATCHES "```${language}\n([^`]*)```(.*)")
        string(APPEND code "${CMAKE_MATCH_1}")
        set(text "${CMAKE_MATCH_2}")
    endwhile()
    if(code STREQUAL "")
        message(FATAL_ERROR "found no ${language} examples")
    endif()
    set(${result} "${code}" PARENT_SCOPE)
endfunction()

# Runs the C++ examples of a page of docs/, in order, in a folder that has its YAML example as `behavior_file`.
function(formic_add_page_test page behavior_file test_name)
    set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${page})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} page_text)
    formic_code_blocks("${page_text}" cpp page_cpp)
    formic_code_blocks("${page_text}" yaml page_yaml)
    configure_file(page.cpp.in ${folder}/page.cpp @ONLY)
    file(CONFIGURE OUTPUT ${folder}/${behavior_file} CONTENT "@page_yaml@" @ONLY)

    add_executable(${page}_page ${folder}/page.cpp)
    formic_test_options(${page}_page)
    target_link_libraries(${page}_page PRIVATE formic::formic)
    add_test(NAME Docs.${test_name} COMMAND ${page}_page WORKING_DIRECTORY ${folder})
endfunction()

formic_add_page_test(embedding guard.yaml TheEmbeddingExamplesRun)
formic_add_page_test(saving sentry.yaml TheSavingExamplesRun)
formic_add_page_test(cookbook recipes.yaml TheCookbookExamplesRun)
formic_add_page_test(replay lookout.yaml TheReplayExamplesRun)
formic_add_page_test(streaming wolf.yaml TheStreamingExamplesRun)
