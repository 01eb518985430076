target_sources(formic PRIVATE document.cpp files.cpp reading.cpp yaml_events.cpp yaml_traps.cpp)
