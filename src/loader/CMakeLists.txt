target_sources(formic PRIVATE
    abstract_parts.cpp agreement.cpp arguments.cpp attachments.cpp disk.cpp enumerations.cpp extended_states.cpp
    joined_declarations.cpp joined_state.cpp library.cpp library_names.cpp loader.cpp mentions.cpp model_size.cpp
    origin.cpp parser.cpp subtree_catalog.cpp subtrees.cpp use.cpp watcher.cpp)
