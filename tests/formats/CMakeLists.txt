formic_add_test(formats_test SOURCES builder_test.cpp loader_test.cpp origin_test.cpp reader_test.cpp renaming_test.cpp table_test.cpp tree_test.cpp use_test.cpp writer_test.cpp yaml_test.cpp)
