target_sources(formic PRIVATE
    attachments.cpp disk.cpp joined_declarations.cpp library.cpp loader.cpp model_size.cpp origin.cpp parser.cpp
    subtrees.cpp use.cpp watcher.cpp)
