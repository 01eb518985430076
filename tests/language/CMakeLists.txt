formic_add_test(language_tests SOURCES accuracy_test.cpp calculations_test.cpp collections_test.cpp curves_test.cpp
    enums_and_moments_test.cpp errors_test.cpp functions_test.cpp machine_errors_test.cpp sets_test.cpp
    statements_test.cpp tree_errors_test.cpp values_test.cpp)
