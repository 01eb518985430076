target_sources(formic PRIVATE
    builtins.cpp calculator.cpp calls.cpp compile.cpp declarations.cpp draft.cpp emitter.cpp expressions.cpp
    locals.cpp node_graph.cpp operand.cpp operators.cpp state_table.cpp statements.cpp transitions.cpp)
