target_sources(formic PRIVATE
    behavior_reader.cpp builder.cpp declarations.cpp document.cpp files.cpp library.cpp loader.cpp reading.cpp
    statements.cpp yaml_events.cpp yaml_traps.cpp)
target_sources(formic PRIVATE
    declaration_writer.cpp keys.cpp state_reader.cpp transition_reader.cpp yaml_emitter.cpp yaml_writer.cpp)
