#include "tools/onnx/arithmetic.hpp"

#include <algorithm>
#include <limits>

#include "tools/onnx/circuit.hpp"

namespace formic::onnx {

using neural::Op;

namespace {

/// Rounds to so many significant bits, with ties to even, by Veltkamp's splitting.
Tensor with_precision(const Tensor& a, unsigned bits) {
    const Tensor spread = a * static_cast<float>((1U << (24 - bits)) + 1);
    return spread - (spread - a);
}

Tensor nearest_half(const Tensor& a) {
    const Tensor size = each(Op::Abs, {a});
    const Tensor denormal = each(Op::Round, {a * 0x1p24F}) * 0x1p-24F;
    const Tensor finite = where(less(size, 0x1p-14F), denormal, with_precision(a, 11));
    return where(less(size, 65'520.0F), finite, a * std::numeric_limits<float>::infinity());
}

Tensor nearest_brain_float(const Tensor& a) {
    // A large number is scaled down first, since the splitting would overflow.
    const Tensor size = each(Op::Abs, {a});
    const Tensor scale = where(less(size, 0x1p100F), 1.0F, 0x1p20F);
    return where(less(size, std::numeric_limits<float>::infinity()), with_precision(a / scale, 8) * scale, a);
}

}  // namespace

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

Tensor wrapped(const Tensor& a, NumberType type) {
    const bool has_8_bits = type == NumberType::Int8 || type == NumberType::Uint8;
    if (!has_8_bits && type != NumberType::Int16 && type != NumberType::Uint16) return a;
    const float count = has_8_bits ? 256 : 65'536;
    const float least = type == NumberType::Int8 || type == NumberType::Int16 ? -count / 2 : 0;
    return a - each(Op::Floor, {(a - least) / count}) * count;
}

Tensor converted(const Tensor& a, NumberType type) {
    if (type == a.type || a.type == NumberType::Bool) return a;
    switch (type) {
    case NumberType::Float: return a;
    case NumberType::Half: return nearest_half(a);
    case NumberType::BrainFloat: return nearest_brain_float(a);
    case NumberType::Bool: return where(a, 1.0F, 0.0F);
    default: return wrapped(is_whole(a.type) ? a : truncated(a), type);
    }
}

}  // namespace formic::onnx
