target_sources(formic_runtime PRIVATE
    capture.cpp hash.cpp matching.cpp memory_reader.cpp migration.cpp parcels.cpp placement.cpp rebuild.cpp
    saved_tasks.cpp saved_variables.cpp saved_world.cpp stored_description.cpp world_saving.cpp)
