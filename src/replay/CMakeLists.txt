target_sources(formic PRIVATE comparison.cpp reel.cpp reenactor.cpp replay.cpp)
