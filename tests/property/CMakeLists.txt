formic_add_test(property_tests
    SOURCES
        archetype_grammar.cpp
        base_writer.cpp
        behavior_writer.cpp
        code_writer.cpp
        comparison.cpp
        coordination_writer.cpp
        declarations.cpp
        dice.cpp
        differential_test.cpp
        editor.cpp
        engine.cpp
        function_writer.cpp
        game.cpp
        grammar.cpp
        lockstep.cpp
        match.cpp
        outline.cpp
        patch_check.cpp
        post_writer.cpp
        recording_test.cpp
        saving_test.cpp
        set_writer.cpp
        squad_writer.cpp
        store_writer.cpp
        stores.cpp
        task_log.cpp
        traits.cpp
        transition_writer.cpp
        tree_writer.cpp
        trial.cpp
    LIBRARIES property_reference PkgConfig::formic_runtime_deps)
# Unlike the other tests, these take longer to run than to compile. The last -O wins.
# Under the sanitizers it is the libraries that are checked.
target_compile_options(property_tests PRIVATE -O1 -fno-sanitize=all)

formic_add_test(claim_property_tests
    SOURCES claims_test.cpp workshop.cpp workshop_books.cpp
    LIBRARIES PkgConfig::formic_runtime_deps)

add_library(property_reference OBJECT
    reference/calculations.cpp
    reference/calls.cpp
    reference/chart.cpp
    reference/collections.cpp
    reference/commit.cpp
    reference/container.cpp
    reference/curves.cpp
    reference/data.cpp
    reference/entering.cpp
    reference/events.cpp
    reference/expressions.cpp
    reference/fractions.cpp
    reference/functions.cpp
    reference/lasting.cpp
    reference/ledger.cpp
    reference/machine.cpp
    reference/mover.cpp
    reference/operators.cpp
    reference/post_office.cpp
    reference/posts.cpp
    reference/questions.cpp
    reference/selector.cpp
    reference/sets.cpp
    reference/squads.cpp
    reference/statements.cpp
    reference/targets.cpp
    reference/tree_choices.cpp
    reference/tree_waits.cpp
    reference/tree_walker.cpp
    reference/universe.cpp
    reference/world.cpp)
formic_compile_options(property_reference)
# It is not the product, and the sanitizers would spend most of their time on it.
target_compile_options(property_reference PRIVATE -O1 -fno-sanitize=all)
target_include_directories(property_reference PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(property_reference PRIVATE formic::formic PkgConfig::formic_runtime_deps)
