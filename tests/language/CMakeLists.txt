formic_add_test(language_tests SOURCES accuracy_test.cpp calculations_test.cpp errors_test.cpp machine_errors_test.cpp
    statements_test.cpp tree_errors_test.cpp values_test.cpp)
