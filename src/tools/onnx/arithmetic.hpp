// Arithmetic on tensors, in which the operators are written.
#pragma once

#include <vector>

#include "neural/network.hpp"
#include "tools/onnx/tensor.hpp"

namespace formic::onnx {

/// A step on each element, with the operands stretched to one shape.
Tensor each(neural::Op op, const std::vector<Tensor>& operands, const std::vector<float>& numbers = {});
/// A step on each row along the last axis, which gets the step's width.
Tensor each_row(const neural::Step& step, const Tensor& tensor);
/// The same, for a step that keeps the width or gives one value.
Tensor each_row(neural::Op op, const Tensor& tensor, const std::vector<float>& numbers = {});

Tensor operator+(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& a, const Tensor& b);
Tensor operator*(const Tensor& a, const Tensor& b);
Tensor operator/(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& a);
Tensor less(const Tensor& a, const Tensor& b);
Tensor equal(const Tensor& a, const Tensor& b);
Tensor where(const Tensor& test, const Tensor& if_true, const Tensor& if_false);
Tensor truncated(const Tensor& a);
/// Whole numbers without the bits that a narrow integer type has no room for. Other types keep them as they
/// are.
Tensor wrapped(const Tensor& a, NumberType type);
/// As ONNX's `Cast` from the tensor's own type.
Tensor converted(const Tensor& a, NumberType type);

}  // namespace formic::onnx
