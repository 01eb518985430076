formic_add_test(runtime_tests SOURCES
    corner_test.cpp event_test.cpp fault_test.cpp host_test.cpp mail_test.cpp population_test.cpp sentry_test.cpp
    squad_test.cpp states_test.cpp task_test.cpp tick_test.cpp tree_test.cpp)
target_include_directories(runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench)
set_source_files_properties(sentry_test.cpp PROPERTIES COMPILE_OPTIONS -O2)  # It computes 200 million inputs.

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

set(page ${PROJECT_SOURCE_DIR}/docs/embedding.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} page_text)
formic_code_blocks("${page_text}" cpp page_cpp)
formic_code_blocks("${page_text}" yaml page_yaml)
configure_file(embedding_page.cpp.in embedding_page.cpp @ONLY)
file(CONFIGURE OUTPUT guard.yaml CONTENT "@page_yaml@" @ONLY)

add_executable(embedding_page ${CMAKE_CURRENT_BINARY_DIR}/embedding_page.cpp)
formic_compile_options(embedding_page)
target_link_libraries(embedding_page PRIVATE formic::formic)
add_test(NAME Docs.TheEmbeddingExamplesRun COMMAND embedding_page)
