#include "tools/onnx/operators.hpp"

namespace formic::onnx {

const Tensor& single(const Tensor& tensor) {
    require(tensor.elements.size() == 1, "expected one number, found shape {}", spell(tensor.shape));
    return tensor;
}

const Tensor& NodeCall::operator[](std::size_t input) const {
    require(has(input), "input {} is missing", input + 1);
    return *inputs[input];
}

const Tensor* NodeCall::attribute(std::string_view name) const {
    const auto found = node.attributes.find(name);
    if (found == node.attributes.end()) return nullptr;
    const Stored& value = found->second.value;
    require(value.problem.empty(), "attribute '{}': {}", name, value.problem);
    return &value.tensor;
}

float NodeCall::number(std::string_view name, float usual) const {
    const Tensor* const value = attribute(name);
    return value != nullptr ? single(*value).numbers()[0] : usual;
}

std::int64_t NodeCall::integer(std::string_view name, std::optional<std::int64_t> usual) const {
    const Tensor* const value = attribute(name);
    require(value != nullptr || usual, "attribute '{}' is missing", name);
    return value != nullptr ? single(*value).integers()[0] : *usual;
}

const Tensor* NodeCall::setting(std::string_view name, std::size_t input) const {
    return has(input) ? inputs[input] : attribute(name);
}

std::vector<std::int64_t> NodeCall::integers(std::string_view name, std::size_t input) const {
    const Tensor* const value = setting(name, input);
    return value != nullptr ? value->integers() : std::vector<std::int64_t>();
}

Operator find_operator(std::string_view type) {
    static const Operators all = [] {
        Operators operators = layout_operators();
        operators.merge(elementwise_operators());
        operators.merge(layer_operators());
        return operators;
    }();
    const auto found = all.find(type);
    return found == all.end() ? nullptr : found->second;
}

}  // namespace formic::onnx
