#pragma once

#include <string>

#include "neural/network.hpp"
#include "tools/onnx/model.hpp"

namespace formic::onnx {

bool is_random(const Node& node);

/// Runs the nodes that the tensor needs, which leaves the steps of a network. Throws a `Refusal`.
neural::Network translate(const Model& model, const std::string& tensor);

}  // namespace formic::onnx
