target_sources(formic PRIVATE
    builder.cpp builder_data.cpp builder_handles.cpp builder_trees.cpp)
