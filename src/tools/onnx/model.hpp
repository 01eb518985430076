// An ONNX file as plain data, so that only its reader needs protobuf's headers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/onnx/tensor.hpp"

namespace formic::onnx {

/// A tensor in the file. One that cannot be used matters only if it is needed.
struct Stored {
    Tensor tensor;
    std::string problem{};
};

struct NodeAttribute {
    Stored value;  ///< A number or a list of them is a tensor too.
    std::string text{};
};

struct GraphNode {
    std::string name;
    std::string type;                 ///< With its domain in front, unless that is the standard one.
    std::vector<std::string> inputs;  ///< One that is left out has no name.
    std::vector<std::string> outputs;
    std::map<std::string, NodeAttribute, std::less<>> attributes;
};

struct GraphInput {
    std::string name;
    std::optional<Shape> shape;  ///< A size that is left open, such as that of the batch, is 1.
    std::int64_t type = 0;       ///< ONNX's number for it.
};

struct Model {
    std::int64_t opset = 0;
    std::vector<GraphInput> inputs;  ///< Without those that have an initializer. There is at least one.
    std::vector<std::string> outputs;
    std::map<std::string, Stored> initializers;
    std::vector<GraphNode> nodes;
};

/// Throws a `ImportError`.
Model read_model(const std::string& path);

/// What ONNX's number for a type stands for. Refuses one that is not supported.
NumberType number_type(std::int64_t type);

}  // namespace formic::onnx
