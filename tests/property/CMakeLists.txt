formic_add_test(property_tests
    SOURCES
        behavior_writer.cpp
        code_writer.cpp
        comparison.cpp
        dice.cpp
        differential_test.cpp
        engine.cpp
        grammar.cpp
        lockstep.cpp
        trial.cpp
        reference/chart.cpp
        reference/expressions.cpp
        reference/functions.cpp
        reference/machine.cpp
        reference/operators.cpp
        reference/statements.cpp
        reference/world.cpp
    LIBRARIES PkgConfig::formic_runtime_deps)
# Unlike the other tests, these take longer to run than to compile. The last -O wins.
target_compile_options(property_tests PRIVATE -O1)
