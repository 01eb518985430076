find_package(nlohmann_json REQUIRED)
formic_add_test(scxml_test SOURCES corpus_test.cpp reader_test.cpp sending_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
