target_sources(formic PRIVATE
    actions.cpp code.cpp conditions.cpp delays.cpp ecmascript.cpp expressions.cpp facts.cpp messages.cpp payload.cpp reader.cpp
    schema.cpp xml.cpp)
