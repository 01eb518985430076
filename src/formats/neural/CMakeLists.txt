target_sources(formic PRIVATE declaration.cpp layers.cpp)
