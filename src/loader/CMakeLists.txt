target_sources(formic PRIVATE
    attachments.cpp disk.cpp joined_declarations.cpp library.cpp loader.cpp mentions.cpp model_size.cpp origin.cpp
    parser.cpp subtrees.cpp tuned.cpp use.cpp watched_file.cpp watcher.cpp)
