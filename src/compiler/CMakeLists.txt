target_sources(formic PRIVATE
    arguments.cpp builtins.cpp calculation_calls.cpp calculations.cpp calculator.cpp calls.cpp choices.cpp
    code_draft.cpp collections.cpp compile.cpp declarations.cpp event_table.cpp expressions.cpp fractions.cpp
    functions.cpp identity.cpp initializers.cpp lasting_table.cpp onlooker.cpp operators.cpp posts.cpp questions.cpp resources.cpp
    routes.cpp scripting.cpp sets.cpp squads.cpp state_groups.cpp state_table.cpp statements.cpp step_emitter.cpp
    transitions.cpp tree_waits.cpp trees.cpp variables.cpp)
