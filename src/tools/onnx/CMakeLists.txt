# Makes networks from ONNX files.
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)

add_library(formic_onnx STATIC
    arithmetic.cpp circuit.cpp elementwise_operators.cpp import.cpp inputs.cpp layer_operators.cpp layout_operators.cpp
    model.cpp operators.cpp tensor.cpp)
formic_compile_options(formic_onnx)
formic_optimize_lightly(formic_onnx)
target_link_libraries(formic_onnx PUBLIC formic PRIVATE onnx_proto PkgConfig::formic_runtime_deps)
