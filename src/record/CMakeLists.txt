target_sources(formic_runtime PRIVATE column_digest.cpp explainer.cpp output.cpp recorded_items.cpp recorder.cpp
    world_digest.cpp world_digester.cpp write_tracker.cpp)
target_sources(formic PRIVATE comparison.cpp data_playback.cpp host_playback.cpp recorded_programs.cpp
    recording_file.cpp player.cpp)
# Highway includes this one several times over.
set_source_files_properties(column_digest.cpp TARGET_DIRECTORY formic_runtime PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
