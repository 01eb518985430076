target_sources(formic_runtime PRIVATE explainer.cpp recorder.cpp world_digest.cpp write_tracker.cpp)
target_sources(formic PRIVATE comparison.cpp host_playback.cpp recording_file.cpp player.cpp)
