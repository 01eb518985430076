target_sources(formic PRIVATE behavior.hpp)
