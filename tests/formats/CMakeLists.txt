formic_add_test(formats_test SOURCES builder_test.cpp loader_test.cpp reader_test.cpp yaml_test.cpp)
