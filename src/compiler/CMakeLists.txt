target_sources(formic PRIVATE
    builtins.cpp calculation_calls.cpp calculations.cpp calculator.cpp calls.cpp choices.cpp code_draft.cpp
    compile.cpp declarations.cpp event_table.cpp expressions.cpp fractions.cpp identity.cpp operators.cpp posts.cpp
    routes.cpp scripting.cpp squads.cpp state_groups.cpp state_table.cpp statements.cpp step_emitter.cpp
    transitions.cpp trees.cpp)
