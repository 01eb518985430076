target_sources(formic PRIVATE type_name.cpp)
