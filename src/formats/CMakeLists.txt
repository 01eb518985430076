target_sources(formic PRIVATE
    csv.cpp document.cpp files.cpp reading.cpp text_forms.cpp yaml_emitter.cpp yaml_events.cpp yaml_traps.cpp)
add_subdirectory(fuzzy)
add_subdirectory(neural)
add_subdirectory(scxml)
add_subdirectory(table)
add_subdirectory(yaml)
