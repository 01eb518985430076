formic_add_test(lua_tests LIBRARIES formic::lua
    SOURCES data_reader_test.cpp data_test.cpp hook_test.cpp host_test.cpp loading_test.cpp reader_test.cpp
        request_test.cpp tree_test.cpp unlinked.cpp)
set_source_files_properties(unlinked.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
