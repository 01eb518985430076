target_sources(formic_runtime PRIVATE kernels.cpp network.cpp operations.cpp weights.cpp)
# Highway includes it several times, so it is a unit of its own.
set_source_files_properties(kernels.cpp TARGET_DIRECTORY formic_runtime PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
