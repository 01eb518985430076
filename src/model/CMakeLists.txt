target_sources(formic PRIVATE curve.cpp soundness.cpp type_name.cpp)
