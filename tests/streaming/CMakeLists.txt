formic_add_test(streaming_tests SOURCES border_test.cpp bytes_test.cpp group_test.cpp round_trip_test.cpp)
