formic_add_test(lua_tests SOURCES hook_test.cpp host_test.cpp reader_test.cpp request_test.cpp LIBRARIES formic::lua)
