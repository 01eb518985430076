// The operators that make constants and move elements about.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "neural/operations.hpp"
#include "tools/onnx/arithmetic.hpp"
#include "tools/onnx/operators.hpp"

namespace formic::onnx {
namespace {

std::int64_t from_end(std::int64_t position, std::int64_t size) {
    return position < 0 ? position + size : position;
}

/// The positions that Python's `[start:end:step]` takes.
Shape slice_positions(std::int64_t size, std::int64_t start, std::int64_t end, std::int64_t step) {
    require(step != 0, "a step cannot be 0");
    Shape positions;
    if (size == 0) return positions;
    const std::int64_t highest = step > 0 ? size : size - 1;
    start = std::clamp<std::int64_t>(from_end(start, size), 0, highest);
    end = std::clamp<std::int64_t>(from_end(end, size), step > 0 ? 0 : -1, highest);
    for (std::int64_t i = start; step > 0 ? i < end : i > end; i += step) positions.push_back(i);
    return positions;
}

Tensor constant(NodeCall& call) {
    require(call.node.attributes.size() == 1, "expected one attribute, the value");
    const Tensor& value = *call.attribute(call.node.attributes.begin()->first);
    call.type = value.type;
    return value.reshaped(value.shape);
}

Tensor constant_of_shape(NodeCall& call) {
    const Tensor* const value = call.attribute("value");
    call.type = value != nullptr ? value->type : NumberType::Float;
    return Tensor(call.number("value", 0)).stretched(call[0].integers());
}

Tensor range(NodeCall& call) {
    const auto number = [&](std::size_t i) -> double { return single(call[i]).numbers()[0]; };
    const double start = number(0);
    const double step = number(2);
    const double steps = std::ceil((number(1) - start) / step);
    require(std::isfinite(steps), "the range has no end");
    Tensor result({static_cast<std::int64_t>(std::clamp(steps, 0.0, 0x1p40))}, {});
    result.elements.resize(count_of(result.shape));
    for (std::size_t i = 0; i < result.elements.size(); ++i)
        result.elements[i].value = static_cast<float>(start + static_cast<double>(i) * step);
    return result;
}

Tensor shape_of(NodeCall& call) {
    const auto rank = static_cast<std::int64_t>(call[0].rank());
    Tensor sizes({rank}, {});
    for (const std::int64_t size : call[0].shape) sizes.elements.push_back({static_cast<float>(size)});
    call.type = NumberType::Integer;
    return sizes.taken(0, slice_positions(rank, call.integer("start", 0), call.integer("end", rank), 1));
}

Tensor size_of(NodeCall& call) {
    call.type = NumberType::Integer;
    return static_cast<float>(call[0].elements.size());
}

Tensor reshape(NodeCall& call) {
    const Tensor& data = call[0];
    Shape sizes = call[1].integers();
    if (call.integer("allowzero", 0) == 0) {
        for (std::size_t i = 0; i < std::min(sizes.size(), data.rank()); ++i)
            sizes[i] = sizes[i] == 0 ? data.shape[i] : sizes[i];
    }
    if (const auto open = std::ranges::find(sizes, -1); open != sizes.end()) {
        *open = 1;
        *open = static_cast<std::int64_t>(data.elements.size() / std::max<std::size_t>(count_of(sizes), 1));
    }
    return data.reshaped(sizes);
}

Tensor flatten(NodeCall& call) {
    const Tensor& data = call[0];
    const std::int64_t written = call.integer("axis", 1);
    const std::size_t axis = written == std::ssize(data.shape) ? data.rank() : data.axis(written);
    return data.reshaped({static_cast<std::int64_t>(data.span_of(0, axis)),
                          static_cast<std::int64_t>(data.span_of(axis, data.rank()))});
}

Tensor squeeze(NodeCall& call) {
    const Tensor& data = call[0];
    const Shape axes = call.integers("axes", 1);
    Shape sizes = data.shape;
    for (const std::int64_t axis : axes) sizes[data.axis(axis)] = -1;
    std::erase(sizes, axes.empty() ? 1 : -1);
    return data.reshaped(sizes);
}

Tensor unsqueeze(NodeCall& call) {
    Shape axes = call.integers("axes", 1);
    const auto rank = std::ssize(call[0].shape) + std::ssize(axes);
    count_of(Shape(static_cast<std::size_t>(rank), 1));
    for (std::int64_t& axis : axes) axis = from_end(axis, rank);
    std::ranges::sort(axes);
    Shape sizes = call[0].shape;
    for (const std::int64_t axis : axes) {
        require(axis >= 0 && axis <= std::ssize(sizes), "there is no place for axis {}", axis);
        sizes.insert(sizes.begin() + axis, 1);
    }
    return call[0].reshaped(sizes);
}

Tensor transpose(NodeCall& call) {
    const Tensor& data = call[0];
    std::vector<std::size_t> order;
    for (const std::int64_t axis : call.integers("perm", 1)) order.push_back(data.axis(axis));
    if (order.empty()) {
        order.resize(data.rank());
        std::iota(order.rbegin(), order.rend(), 0);
    }
    return data.transposed(order);
}

Tensor concat(NodeCall& call) {
    const std::size_t axis = call[0].axis(call.integer("axis"));
    // With that axis in front, the inputs lie end to end.
    Tensor result(call[0].swapped(0, axis).shape, {});
    result.shape[0] = 0;
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
        const Tensor part = call[i].rank() == result.rank() ? call[i].swapped(0, axis) : call[i];
        require(part.rank() == result.rank() &&
                    std::equal(part.shape.begin() + 1, part.shape.end(), result.shape.begin() + 1),
                "shapes {} and {} cannot be joined", spell(call[0].shape), spell(call[i].shape));
        result.shape[0] += part.shape[0];
        result.elements.insert(result.elements.end(), part.elements.begin(), part.elements.end());
    }
    return result.swapped(0, axis);
}

Tensor split(NodeCall& call) {
    const Tensor& data = call[0];
    const std::size_t axis = data.axis(call.integer("axis", 0));
    const std::int64_t size = data.shape[axis];
    const auto parts = std::ssize(call.node.outputs);
    Shape lengths = call.integers("split", 1);
    if (lengths.empty()) {
        const std::int64_t length = (size + parts - 1) / parts;
        lengths.assign(call.node.outputs.size(), length);
        lengths.back() = size - length * (parts - 1);
    }
    require(std::ssize(lengths) == parts && std::ranges::min(lengths) >= 0 &&
                std::ranges::max(lengths) <= size && std::reduce(lengths.begin(), lengths.end()) == size,
            "{} values cannot be split into {} parts of {}", size, parts, spell(lengths));
    std::int64_t start = 0;
    for (const std::int64_t length : lengths) {
        call.further_outputs.push_back(data.taken(axis, slice_positions(size, start, start + length, 1)));
        start += length;
    }
    Tensor first = std::move(call.further_outputs.front());
    call.further_outputs.erase(call.further_outputs.begin());
    return first;
}

Tensor slice(NodeCall& call) {
    const Shape starts = call.integers("starts", 1);
    const Shape ends = call.integers("ends", 2);
    Shape axes = call.integers("axes", 3);
    Shape steps = call.integers("steps", 4);
    if (axes.empty()) axes = slice_positions(std::ssize(starts), 0, std::ssize(starts), 1);
    if (steps.empty()) steps.assign(starts.size(), 1);
    require(ends.size() == starts.size() && axes.size() == starts.size() && steps.size() == starts.size() &&
                starts.size() <= call[0].rank(),
            "the starts, ends, axes and steps do not go together");
    Tensor result = call[0];
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::size_t axis = result.axis(axes[i]);
        result = result.taken(axis, slice_positions(result.shape[axis], starts[i], ends[i], steps[i]));
    }
    return result;
}

/// Takes from along an axis by positions that may depend on the input. One that is out of range gives 0.
Tensor look_up(const Tensor& data, std::size_t axis, const Tensor& positions) {
    constexpr std::int64_t most_choices = 512;
    const std::int64_t size = data.shape[axis];
    require(size <= most_choices, "the input may choose among at most {} positions, not {}", most_choices,
            size);
    const Tensor forward = where(less(positions, 0.0F), positions + static_cast<float>(size), positions);
    Shape part = data.shape;
    part[axis] = 1;
    require(count_of(common_shape(part, positions.shape)) <= neural::most_width, "too much is looked up");
    Tensor result = 0.0F;
    for (std::int64_t i = 0; i < size; ++i)
        result = where(equal(forward, static_cast<float>(i)), data.taken(axis, {&i, 1}), result);
    return result;
}

Shape known_positions(const Tensor& written, std::int64_t size) {
    Shape positions = written.integers();
    for (std::int64_t& position : positions) {
        require(position >= -size && position < size, "there is no position {} among {}", position, size);
        position = from_end(position, size);
    }
    return positions;
}

Tensor gather_elements(NodeCall& call) {
    const Tensor& indices = call[1];
    Tensor data = call[0];
    require(data.rank() == indices.rank(), "the data and the positions must have as many axes");
    const std::size_t axis = data.axis(call.integer("axis", 0));
    // Along the other axes, the positions may cover only the start of the data.
    for (std::size_t i = 0; i < data.rank(); ++i) {
        if (i == axis) continue;
        require(indices.shape[i] <= data.shape[i], "positions of shape {} reach beyond data of shape {}",
                spell(indices.shape), spell(call[0].shape));
        data = data.taken(i, slice_positions(data.shape[i], 0, indices.shape[i], 1));
    }
    if (!all_known(indices.elements)) return look_up(data, axis, indices).reshaped(indices.shape);
    const Shape positions = known_positions(indices, data.shape[axis]);
    const std::size_t inner = data.span_of(axis + 1, data.rank());
    Tensor result(indices.shape, {});
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const std::size_t block = i / indices.span_of(axis, data.rank()) * data.span_of(axis, data.rank());
        result.elements.push_back(
            data.elements[block + static_cast<std::size_t>(positions[i]) * inner + i % inner]);
    }
    return result;
}

Tensor gather(NodeCall& call) {
    const Tensor& data = call[0];
    const std::size_t axis = data.axis(call.integer("axis", 0));
    Shape sizes = data.shape;
    const auto place = sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis));
    sizes.insert(place, call[1].shape.begin(), call[1].shape.end());
    if (!all_known(call[1].elements)) {
        Shape along_axis(data.rank(), 1);
        along_axis[axis] = std::ssize(call[1].elements);
        return look_up(data, axis, call[1].reshaped(along_axis)).reshaped(sizes);
    }
    return data.taken(axis, known_positions(call[1], data.shape[axis])).reshaped(sizes);
}

Tensor expand(NodeCall& call) {
    return call[0].stretched(common_shape(call[0].shape, call[1].integers()));
}

Tensor tile(NodeCall& call) {
    const Shape repeats = call[1].integers();
    require(repeats.size() == call[0].rank(), "expected a count for each axis");
    Shape padded;
    Shape repeated;
    for (std::size_t i = 0; i < repeats.size(); ++i) {
        padded.insert(padded.end(), {1, call[0].shape[i]});
        repeated.insert(repeated.end(), {repeats[i], call[0].shape[i]});
    }
    const Tensor copies = call[0].reshaped(padded).stretched(repeated);
    Shape sizes = call[0].shape;
    for (std::size_t i = 0; i < repeats.size(); ++i) sizes[i] *= repeats[i];
    return copies.reshaped(sizes);
}

Tensor dropout(NodeCall& call) {
    require(!call.has(2) || single(call[2]).numbers()[0] == 0,
            "it is random in training; export the model in evaluation mode");
    return call[0];
}

}  // namespace

Operators layout_operators() {
    return {
        {"Concat", concat},
        {"Constant", constant},
        {"ConstantOfShape", constant_of_shape},
        {"Dropout", dropout},
        {"Expand", expand},
        {"Flatten", flatten},
        {"Gather", gather},
        {"GatherElements", gather_elements},
        {"Identity", [](NodeCall& call) { return call[0]; }},
        {"Range", range},
        {"Reshape", reshape},
        {"Shape", shape_of},
        {"Size", size_of},
        {"Slice", slice},
        {"Split", split},
        {"Squeeze", squeeze},
        {"Tile", tile},
        {"Transpose", transpose},
        {"Unsqueeze", unsqueeze},
    };
}

}  // namespace formic::onnx
