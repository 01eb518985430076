// A tensor while a model is imported. Each element is a known number, or a value of a step of the network.
// So an operator that only moves elements about costs nothing, whether it works on shapes or on data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace formic::onnx {

/// How the importer gives up. It is caught before it leaves this folder.
struct ImportError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    throw ImportError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    if (!holds) refuse(message, std::forward<Arguments>(arguments)...);
}

class Circuit;

using Shape = std::vector<std::int64_t>;

/// Refuses a shape that is negative or too large.
std::size_t count_of(std::span<const std::int64_t> shape);
std::string spell(const Shape& shape);
/// The shape that both stretch to, by NumPy's rule.
Shape common_shape(const Shape& a, const Shape& b);

struct TensorValue {
    static constexpr std::uint32_t known = 0xFFFF'FFFF;

    float value = 0;  ///< The number, or its position in the step.
    std::uint32_t step = known;
};
using TensorValues = std::vector<TensorValue>;

bool all_known(std::span<const TensorValue> elements);

/// The types of ONNX, as far as they give different results. `Integer` has 32 bits or more.
enum class NumberType : std::uint8_t { Float, Half, BrainFloat, Bool, Int8, Uint8, Int16, Uint16, Integer };

constexpr bool is_whole(NumberType type) {
    return type >= NumberType::Bool;
}

struct Tensor {
    Tensor(float number) : elements{{number}} {}
    Tensor(Shape sizes, TensorValues values, Circuit* owner = nullptr)
        : shape(std::move(sizes)), elements(std::move(values)), circuit(owner) {}

    Shape shape;
    TensorValues elements;
    Circuit* circuit = nullptr;  ///< Where its steps are. It may be null if all elements are known.
    NumberType type = NumberType::Float;

    [[nodiscard]] std::size_t rank() const { return shape.size(); }
    /// A negative one counts from the end.
    [[nodiscard]] std::size_t axis(std::int64_t written) const;
    /// These refuse a tensor that depends on the input.
    [[nodiscard]] std::vector<float> numbers() const;
    [[nodiscard]] std::vector<std::int64_t> integers() const;

    [[nodiscard]] Tensor reshaped(Shape sizes) const;
    [[nodiscard]] Tensor stretched(const Shape& sizes) const;
    [[nodiscard]] Tensor transposed(const std::vector<std::size_t>& order) const;
    [[nodiscard]] Tensor swapped(std::size_t one_axis, std::size_t other_axis) const;
    /// The parts at these positions along an axis, which must be in range.
    [[nodiscard]] Tensor taken(std::size_t along, std::span<const std::int64_t> positions) const;
    /// The product of the sizes of the axes from `first` up to `last`.
    [[nodiscard]] std::size_t span_of(std::size_t first, std::size_t last) const;
};

}  // namespace formic::onnx
