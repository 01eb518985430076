target_sources(formic PRIVATE
    attachments.cpp disk.cpp joined_declarations.cpp library.cpp loader.cpp model_size.cpp open_replay.cpp origin.cpp subtrees.cpp
    tuned.cpp use.cpp watched_file.cpp watcher.cpp)
