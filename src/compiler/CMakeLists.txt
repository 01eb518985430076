target_sources(formic PRIVATE
    arguments.cpp builtins.cpp calculation_calls.cpp calculations.cpp calculator.cpp calls.cpp choices.cpp code_draft.cpp compile.cpp
    declarations.cpp event_table.cpp expressions.cpp locals.cpp narration.cpp node_graph.cpp operand.cpp
    operators.cpp posts.cpp requests.cpp routes.cpp scripting.cpp squads.cpp state_groups.cpp state_table.cpp
    statements.cpp step_emitter.cpp transitions.cpp trees.cpp)
