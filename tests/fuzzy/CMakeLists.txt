formic_add_test(fuzzy_test
    SOURCES declaration_test.cpp dialect_test.cpp engine_test.cpp file_test.cpp fuzzy_corpus_test.cpp svg_test.cpp
    LIBRARIES formic_graph PkgConfig::formic_runtime_deps PkgConfig::formic_format_deps)
