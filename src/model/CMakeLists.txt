target_sources(formic PRIVATE soundness.cpp type_name.cpp)
