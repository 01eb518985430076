target_sources(formic PRIVATE
    behavior_reader.cpp curves.cpp declaration_writer.cpp declarations.cpp defaults.cpp function_reader.cpp
    keys.cpp transition_reader.cpp tree_reader.cpp yaml_writer.cpp)
