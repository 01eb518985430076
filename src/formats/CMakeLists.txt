target_sources(formic PRIVATE
    attachments.cpp behavior_reader.cpp builder.cpp builder_handles.cpp builder_trees.cpp csv.cpp declaration_writer.cpp
    declarations.cpp disk.cpp document.cpp files.cpp joined_declarations.cpp keys.cpp library.cpp loader.cpp
    model_size.cpp origin.cpp reading.cpp state_reader.cpp statements.cpp subtrees.cpp table_columns.cpp
    table_reader.cpp table_rows.cpp text_forms.cpp transition_reader.cpp tree_reader.cpp tuned.cpp use.cpp
    watched_file.cpp watcher.cpp yaml_emitter.cpp yaml_events.cpp yaml_traps.cpp yaml_writer.cpp)
add_subdirectory(neural)
add_subdirectory(fuzzy)
add_subdirectory(scxml)
