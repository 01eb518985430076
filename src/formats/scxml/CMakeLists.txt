target_sources(formic PRIVATE
    actions.cpp code.cpp ecmascript.cpp expressions.cpp facts.cpp messages.cpp reader.cpp schema.cpp xml.cpp)
