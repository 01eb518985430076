formic_add_test(neural_test SOURCES declaration_test.cpp kernel_test.cpp weights_test.cpp)

if(FORMIC_BUILD_TOOLS)
    find_package(nlohmann_json REQUIRED)
    find_package(Protobuf REQUIRED)
    find_package(ONNX REQUIRED)
    formic_add_test(onnx_test SOURCES onnx_corpus_test.cpp onnx_operator_test.cpp onnx_refusal_test.cpp
        LIBRARIES formic_onnx onnx nlohmann_json::nlohmann_json)
endif()
