// ONNX's operators, as functions from tensors to tensors.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/onnx/model.hpp"

namespace formic::onnx {

/// One use of an operator. What is missing or malformed is refused.
struct NodeCall {
    const GraphNode& node;
    std::int64_t opset;
    std::vector<const Tensor*> inputs{};  ///< Null where one is left out.
    std::vector<Tensor> further_outputs{};
    NumberType type = NumberType::Float;  ///< Of the outputs. It starts as that of the first input.

    [[nodiscard]] bool has(std::size_t input) const {
        return input < inputs.size() && inputs[input] != nullptr;
    }
    const Tensor& operator[](std::size_t input) const;

    /// Null if the node lacks it.
    [[nodiscard]] const Tensor* attribute(std::string_view name) const;
    [[nodiscard]] float number(std::string_view name, float usual) const;
    [[nodiscard]] std::int64_t integer(std::string_view name, std::optional<std::int64_t> usual = {}) const;
    /// A setting that is an attribute in early opsets and an input in later ones. Null if it is neither.
    [[nodiscard]] const Tensor* setting(std::string_view name, std::size_t input) const;
    /// Empty if the setting is not given.
    [[nodiscard]] std::vector<std::int64_t> integers(std::string_view name, std::size_t input) const;
};

/// Gives the first output.
using Operator = Tensor (*)(NodeCall&);
using Operators = std::map<std::string_view, Operator>;

/// Null if it is not supported.
Operator find_operator(std::string_view type);

Operators layout_operators();
Operators elementwise_operators();
Operators layer_operators();

/// Refuses a tensor with any other count of elements.
const Tensor& single(const Tensor& tensor);

}  // namespace formic::onnx
