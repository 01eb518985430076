#include "tools/onnx/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "neural/operations.hpp"

namespace formic::onnx {
namespace {

constexpr std::size_t most_axes = 16;

/// A tensor of `sizes`, in which one step along axis i is `strides[i]` elements of `from`.
Tensor strided(const Tensor& from, const Shape& sizes, const std::vector<std::size_t>& strides) {
    TensorValues elements(count_of(sizes));
    for (std::size_t i = 0; i < elements.size(); ++i) {
        std::size_t rest = i;
        std::size_t source = 0;
        for (std::size_t axis = sizes.size(); axis-- > 0;) {
            const auto size = static_cast<std::size_t>(sizes[axis]);
            source += rest % size * strides[axis];
            rest /= size;
        }
        elements[i] = from.elements[source];
    }
    return {sizes, std::move(elements), from.circuit};
}

}  // namespace

std::size_t count_of(std::span<const std::int64_t> shape) {
    require(shape.size() <= most_axes, "a tensor may have at most {} axes", most_axes);
    double room = 1;  // An empty axis does not excuse the others.
    std::size_t count = 1;
    for (const std::int64_t size : shape) {
        require(size >= 0, "a tensor cannot have a size of {}", size);
        room *= static_cast<double>(std::max<std::int64_t>(size, 1));
        count *= static_cast<std::size_t>(size);
    }
    require(room <= neural::most_numbers, "a tensor of shape [{}] is too large; the most is {} numbers",
            fmt::join(shape, ", "), neural::most_numbers);
    return count;
}

std::string spell(const Shape& shape) {
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

Shape common_shape(const Shape& a, const Shape& b) {
    Shape common = a.size() >= b.size() ? a : b;
    const Shape& shorter = a.size() >= b.size() ? b : a;
    for (std::size_t i = 0; i < shorter.size(); ++i) {
        std::int64_t& size = common[common.size() - shorter.size() + i];
        if (size == 1) size = shorter[i];
        if (shorter[i] != size && shorter[i] != 1) refuse("shapes {} and {} do not fit", spell(a), spell(b));
    }
    return common;
}

bool all_known(std::span<const TensorValue> elements) {
    return std::ranges::all_of(elements,
                               [](TensorValue element) { return element.step == TensorValue::known; });
}

std::size_t Tensor::axis(std::int64_t written) const {
    const auto count = static_cast<std::int64_t>(rank());
    require(written >= -count && written < count, "shape {} has no axis {}", spell(shape), written);
    return static_cast<std::size_t>(written < 0 ? written + count : written);
}

std::vector<float> Tensor::numbers() const {
    require(all_known(elements), "a setting depends on the model's input, which is not supported");
    std::vector<float> values(elements.size());
    std::ranges::transform(elements, values.begin(), &TensorValue::value);
    return values;
}

std::vector<std::int64_t> Tensor::integers() const {
    std::vector<std::int64_t> values;
    for (const float number : numbers()) {
        require(number == std::trunc(number), "expected a whole number, found {}", number);
        // Exporters write the largest integer for "to the end". This leaves room for arithmetic on it.
        values.push_back(static_cast<std::int64_t>(std::clamp(number, -0x1p40F, 0x1p40F)));
    }
    return values;
}

std::size_t Tensor::span_of(std::size_t first, std::size_t last) const {
    return count_of(std::span(shape).subspan(first, last - first));
}

Tensor Tensor::reshaped(Shape sizes) const {
    require(count_of(sizes) == elements.size(), "shape {} cannot become {}", spell(shape), spell(sizes));
    Tensor result = *this;
    result.shape = std::move(sizes);
    return result;
}

Tensor Tensor::stretched(const Shape& sizes) const {
    if (sizes == shape) return *this;
    require(common_shape(shape, sizes) == sizes, "shape {} does not fit {}", spell(shape), spell(sizes));
    std::vector<std::size_t> strides(sizes.size() - rank());
    for (std::size_t i = 0; i < rank(); ++i) strides.push_back(shape[i] == 1 ? 0 : span_of(i + 1, rank()));
    return strided(*this, sizes, strides);
}

Tensor Tensor::transposed(const std::vector<std::size_t>& order) const {
    std::vector<std::size_t> all(rank());
    std::iota(all.begin(), all.end(), 0);
    require(std::ranges::is_permutation(order, all), "the axes are not those of shape {}, each once",
            spell(shape));
    Shape sizes;
    std::vector<std::size_t> strides;
    for (const std::size_t i : order) {
        sizes.push_back(shape[i]);
        strides.push_back(span_of(i + 1, rank()));
    }
    return strided(*this, sizes, strides);
}

Tensor Tensor::swapped(std::size_t one_axis, std::size_t other_axis) const {
    std::vector<std::size_t> order(rank());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[one_axis], order[other_axis]);
    return transposed(order);
}

Tensor Tensor::taken(std::size_t along, std::span<const std::int64_t> positions) const {
    Tensor result(shape, {}, circuit);
    result.shape[along] = static_cast<std::int64_t>(positions.size());
    if (count_of(result.shape) == 0) return result;
    const auto inner = static_cast<std::int64_t>(span_of(along + 1, rank()));
    for (auto block = elements.begin(); block != elements.end(); block += shape[along] * inner) {
        for (const std::int64_t i : positions)
            result.elements.insert(result.elements.end(), block + i * inner, block + (i + 1) * inner);
    }
    return result;
}

}  // namespace formic::onnx
