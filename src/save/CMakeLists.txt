target_sources(formic_runtime PRIVATE
    capture.cpp hash.cpp matching.cpp memory_reader.cpp migration.cpp parcels.cpp placement.cpp rebuild.cpp
    saved_tasks.cpp saved_variables.cpp saved_world.cpp stored_description.cpp world_saving.cpp)
# As one unit, this folder would take too long after an edit.
set_source_files_properties(matching.cpp memory_reader.cpp migration.cpp placement.cpp
    TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP migration)
