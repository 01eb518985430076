target_sources(formic PRIVATE declaration.cpp)
