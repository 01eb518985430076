#include "tools/onnx/arithmetic.hpp"

#include <algorithm>

#include "tools/onnx/circuit.hpp"

namespace formic::onnx {

using neural::Op;

Tensor each(Op op, const std::vector<Tensor>& operands, const std::vector<float>& numbers) {
    Tensor result({}, {});
    for (const Tensor& operand : operands) {
        result.shape = common_shape(result.shape, operand.shape);
        if (operand.circuit != nullptr) result.circuit = operand.circuit;
    }
    std::vector<TensorValues> whole(operands.size());
    std::ranges::transform(operands, whole.begin(),
                           [&](const Tensor& operand) { return operand.stretched(result.shape).elements; });
    // In pieces, since a matrix of weights may be wider than a step.
    for (std::size_t first = 0; first < whole[0].size(); first += neural::most_width) {
        const std::size_t width = std::min<std::size_t>(neural::most_width, whole[0].size() - first);
        std::vector<std::span<const TensorValue>> pieces(whole.begin(), whole.end());
        for (auto& piece : pieces) piece = piece.subspan(first, width);
        const TensorValues values =
            work_out({op, static_cast<std::uint32_t>(width), {}, numbers}, pieces, result.circuit);
        result.elements.insert(result.elements.end(), values.begin(), values.end());
    }
    return result;
}

Tensor each_row(const neural::Step& step, const Tensor& tensor) {
    constexpr std::size_t most_products = 100'000'000;
    const std::size_t last = tensor.axis(-1);
    Tensor result(tensor.shape, {}, tensor.circuit);
    result.shape[last] = step.width;
    result.elements.reserve(count_of(result.shape));
    const std::size_t rows = tensor.span_of(0, last);
    const auto length = static_cast<std::size_t>(tensor.shape[last]);
    require(rows <= neural::most_steps && rows * step.numbers.size() <= most_products,
            "shape {} has too many rows", spell(tensor.shape));
    for (std::size_t row = 0; row < rows; ++row) {
        const std::array source{std::span(tensor.elements).subspan(row * length, length)};
        const TensorValues values = work_out(step, source, tensor.circuit);
        result.elements.insert(result.elements.end(), values.begin(), values.end());
    }
    return result;
}

Tensor each_row(Op op, const Tensor& tensor, const std::vector<float>& numbers) {
    const bool gives_one = neural::operation(op).width == neural::Operation::Width::One;
    const auto width = static_cast<std::uint32_t>(gives_one ? 1 : tensor.shape[tensor.axis(-1)]);
    return each_row({op, width, {}, numbers}, tensor);
}

Tensor operator+(const Tensor& a, const Tensor& b) {
    return each(Op::Add, {a, b});
}

Tensor operator-(const Tensor& a, const Tensor& b) {
    return each(Op::Subtract, {a, b});
}

Tensor operator*(const Tensor& a, const Tensor& b) {
    return each(Op::Multiply, {a, b});
}

Tensor operator/(const Tensor& a, const Tensor& b) {
    return each(Op::Divide, {a, b});
}

Tensor operator-(const Tensor& a) {
    return a * -1.0F;
}

Tensor less(const Tensor& a, const Tensor& b) {
    return each(Op::Less, {a, b});
}

Tensor equal(const Tensor& a, const Tensor& b) {
    return each(Op::Equal, {a, b});
}

Tensor where(const Tensor& test, const Tensor& if_true, const Tensor& if_false) {
    return each(Op::Select, {test, if_true, if_false});
}

Tensor truncated(const Tensor& a) {
    const Tensor size = each(Op::Floor, {each(Op::Abs, {a})});
    return where(less(a, 0.0F), 0.0F - size, size);
}

}  // namespace formic::onnx
