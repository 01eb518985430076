target_sources(formic PRIVATE
    declaration.cpp fcl.cpp fcl_dialects.cpp fcl_tokens.cpp fll.cpp fuzzy.cpp options.cpp phrase.cpp)
