target_sources(formic_runtime PRIVATE explainer.cpp output.cpp recorded_items.cpp recorder.cpp
    world_digest.cpp write_tracker.cpp)
target_sources(formic PRIVATE comparison.cpp data_playback.cpp host_playback.cpp recorded_programs.cpp
    recording_file.cpp player.cpp)
