// The operators that work along an axis: products of matrices, reductions and normalisation.
#include <algorithm>
#include <limits>
#include <numeric>

#include "tools/onnx/arithmetic.hpp"
#include "tools/onnx/operators.hpp"

namespace formic::onnx {
namespace {

using neural::Op;

/// With an axis of size 1 put in, so that `after` axes follow it.
Tensor with_axis(const Tensor& tensor, std::ptrdiff_t after) {
    Shape sizes = tensor.shape;
    sizes.insert(sizes.end() - after, 1);
    return tensor.reshaped(sizes);
}

Tensor without_axis(const Tensor& tensor, std::ptrdiff_t after) {
    Shape sizes = tensor.shape;
    sizes.erase(sizes.end() - after - 1);
    return tensor.reshaped(sizes);
}

Tensor flipped(const Tensor& matrices) {
    return matrices.swapped(matrices.axis(-2), matrices.axis(-1));
}

bool is_weights(const Tensor& tensor) {
    return tensor.rank() == 2 && all_known(tensor.elements);
}

Tensor matrix_product(const Tensor& a, const Tensor& b) {
    if (a.rank() == 1) return without_axis(matrix_product(with_axis(a, 1), b), b.rank() == 1 ? 0 : 1);
    if (b.rank() == 1) return without_axis(matrix_product(a, with_axis(b, 0)), 0);
    require(a.shape[a.axis(-1)] == b.shape[b.axis(-2)], "shapes {} and {} cannot be multiplied",
            spell(a.shape), spell(b.shape));
    if (is_weights(b)) {
        neural::Step dense{Op::Dense, static_cast<std::uint32_t>(b.shape[1]), {}, b.numbers()};
        dense.numbers.resize(dense.numbers.size() + dense.width);
        return each_row(dense, a);
    }
    if (is_weights(a)) return flipped(matrix_product(flipped(b), flipped(a)));
    return without_axis(each_row(Op::Sum, with_axis(a, 1) * with_axis(flipped(b), 2)), 0);
}

Tensor scaled(const Tensor& tensor, float factor) {
    return factor == 1 ? tensor : tensor * factor;
}

Tensor gemm(NodeCall& call) {
    require(call[0].rank() == 2 && call[1].rank() == 2, "expected two matrices, found shapes {} and {}",
            spell(call[0].shape), spell(call[1].shape));
    const Tensor a = call.integer("transA", 0) != 0 ? flipped(call[0]) : call[0];
    const Tensor b = call.integer("transB", 0) != 0 ? flipped(call[1]) : call[1];
    Tensor product = matrix_product(a, scaled(b, call.number("alpha", 1)));
    if (!call.has(2)) return product;
    return product + scaled(call[2], call.number("beta", 1)).stretched(product.shape);
}

/// With the axes from `first` on made into one.
Tensor as_rows(const Tensor& tensor, std::size_t first) {
    Shape sizes(tensor.shape.begin(), tensor.shape.begin() + static_cast<std::ptrdiff_t>(first));
    sizes.push_back(static_cast<std::int64_t>(tensor.span_of(first, tensor.rank())));
    return tensor.reshaped(sizes);
}

template <Op Kind>
Tensor softmax(NodeCall& call) {
    const Tensor& x = call[0];
    if (call.opset < 13) return each_row(Kind, as_rows(x, x.axis(call.integer("axis", 1)))).reshaped(x.shape);
    const std::size_t axis = x.axis(call.integer("axis", -1));
    return each_row(Kind, x.swapped(axis, x.rank() - 1)).swapped(axis, x.rank() - 1);
}

/// `reduce` gets the elements along `axes` as rows, and gives one value for each.
template <class Reduce>
Tensor reduce_axes(const NodeCall& call, const Shape& axes, Reduce reduce) {
    const Tensor& x = call[0];
    std::vector<bool> is_reduced(x.rank(), axes.empty());
    for (const std::int64_t axis : axes) is_reduced[x.axis(axis)] = true;
    std::vector<std::size_t> order(x.rank());
    std::iota(order.begin(), order.end(), 0);
    const auto kept_end =
        std::stable_partition(order.begin(), order.end(), [&](std::size_t i) { return !is_reduced[i]; });
    Shape sizes;
    for (std::size_t i = 0; i < x.rank(); ++i) {
        if (!is_reduced[i] || call.integer("keepdims", 1) != 0)
            sizes.push_back(is_reduced[i] ? 1 : x.shape[i]);
    }
    return reduce(as_rows(x.transposed(order), static_cast<std::size_t>(kept_end - order.begin())))
        .reshaped(sizes);
}

template <Tensor (*Reduce)(const Tensor&)>
Tensor reduction(NodeCall& call) {
    const Shape axes = call.integers("axes", 1);
    if (axes.empty() && call.integer("noop_with_empty_axes", 0) != 0)
        return Reduce(with_axis(call[0], 0)).reshaped(call[0].shape);
    const Tensor result = reduce_axes(call, axes, Reduce);
    return is_whole(call.type) ? truncated(result) : result;
}

Tensor row_sum(const Tensor& rows) {
    return each_row(Op::Sum, rows);
}

Tensor row_mean(const Tensor& rows) {
    return row_sum(rows) / static_cast<float>(rows.shape.back());
}

Tensor row_max(const Tensor& rows) {
    return each_row(Op::Largest, rows);
}

Tensor row_min(const Tensor& rows) {
    return -row_max(-rows);
}

Tensor row_l1(const Tensor& rows) {
    return row_sum(each(Op::Abs, {rows}));
}

Tensor row_squares(const Tensor& rows) {
    return row_sum(rows * rows);
}

Tensor row_l2(const Tensor& rows) {
    return each(Op::Sqrt, {row_squares(rows)});
}

Tensor row_log_sum_exp(const Tensor& rows) {
    constexpr float largest = std::numeric_limits<float>::max();  // Infinity less itself would be NaN.
    const Tensor most = each(Op::Clip, {row_max(rows)}, {-largest, largest});
    return most + each(Op::Log, {row_sum(each(Op::Exp, {rows - most}))});
}

Tensor row_product(const Tensor& rows) {
    require(rows.shape.back() > 0 && rows.shape.back() <= 1024, "a product must have from 1 to 1024 factors");
    Tensor product = 1.0F;
    for (std::int64_t i = 0; i < rows.shape.back(); ++i)
        product = product * rows.taken(rows.rank() - 1, {&i, 1});
    return product;
}

template <int Sign>
Tensor position_of_extreme(NodeCall& call) {
    call.type = NumberType::Integer;
    return reduce_axes(call, {call.integer("axis", 0)}, [&](const Tensor& rows) {
        if (call.integer("select_last_index", 0) == 0) return each_row(Op::Argmax, scaled(rows, Sign));
        Shape backwards(static_cast<std::size_t>(rows.shape.back()));
        std::iota(backwards.rbegin(), backwards.rend(), 0);
        return static_cast<float>(rows.shape.back() - 1) -
               each_row(Op::Argmax, scaled(rows.taken(rows.rank() - 1, backwards), Sign));
    });
}

/// Normalises or rescales, with a number of `first` and of `second` for each element of `x`.
Tensor with_parts(Op op, const Tensor& x, const Tensor& first, const Tensor& second) {
    if (!all_known(first.elements) || !all_known(second.elements))
        return (op == Op::Rescale ? x * first + second : (x - first) / second).stretched(x.shape);
    std::vector<float> numbers = first.stretched(x.shape).numbers();
    const std::vector<float> more = second.stretched(x.shape).numbers();
    numbers.insert(numbers.end(), more.begin(), more.end());
    return each_row(op, as_rows(x, 0), numbers).reshaped(x.shape);
}

Tensor standardized(const NodeCall& call, std::size_t first_axis) {
    return each_row(Op::LayerNorm, as_rows(call[0], first_axis), {call.number("epsilon", 1e-5F)})
        .reshaped(call[0].shape);
}

Tensor layer_normalization(NodeCall& call) {
    const Tensor x = standardized(call, call[0].axis(call.integer("axis", -1)));
    return with_parts(Op::Rescale, x, call[1], call.has(2) ? call[2] : 0.0F);
}

/// An input with a number for each channel, shaped to go with the first input.
Tensor per_channel(const NodeCall& call, std::size_t input) {
    Shape sizes(call[0].rank(), 1);
    sizes[call[0].axis(1)] = call[0].shape[call[0].axis(1)];
    return call[input].reshaped(sizes);
}

Tensor batch_normalization(NodeCall& call) {
    require(call.integer("training_mode", 0) == 0 && call.node.outputs.size() == 1,
            "it is set for training; export the model in evaluation mode");
    const Tensor deviation = each(Op::Sqrt, {per_channel(call, 4) + call.number("epsilon", 1e-5F)});
    const Tensor x = with_parts(Op::Normalize, call[0], per_channel(call, 3), deviation);
    return with_parts(Op::Rescale, x, per_channel(call, 1), per_channel(call, 2));
}

Tensor instance_normalization(NodeCall& call) {
    const Tensor x = standardized(call, call[0].axis(2));
    return with_parts(Op::Rescale, x, per_channel(call, 1), per_channel(call, 2));
}

Tensor one_hot(NodeCall& call) {
    const std::int64_t depth = single(call[1]).integers()[0];
    Tensor classes({depth}, TensorValues(count_of({&depth, 1})));
    for (std::size_t i = 0; i < classes.elements.size(); ++i)
        classes.elements[i].value = static_cast<float>(i);
    const Tensor off_and_on = call[2].reshaped({2});
    const auto value = [&](std::int64_t i) { return off_and_on.taken(0, {&i, 1}); };
    const Tensor index = with_axis(converted(call[0], NumberType::Integer), 0);
    const Tensor hits = equal(index, classes) + equal(index, classes - static_cast<float>(depth));
    std::vector<std::size_t> order(call[0].rank());
    std::iota(order.begin(), order.end(), 0);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(hits.axis(call.integer("axis", -1))),
                 order.size());
    call.type = call[2].type;
    return where(hits, value(1), value(0)).transposed(order);
}

}  // namespace

Operators layer_operators() {
    return {
        {"ArgMax", position_of_extreme<1>},
        {"ArgMin", position_of_extreme<-1>},
        {"BatchNormalization", batch_normalization},
        {"Gemm", gemm},
        {"InstanceNormalization", instance_normalization},
        {"LayerNormalization", layer_normalization},
        {"LogSoftmax", softmax<Op::LogSoftmax>},
        {"MatMul", [](NodeCall& call) { return matrix_product(call[0], call[1]); }},
        {"OneHot", one_hot},
        {"ReduceL1", reduction<row_l1>},
        {"ReduceL2", reduction<row_l2>},
        {"ReduceLogSumExp", reduction<row_log_sum_exp>},
        {"ReduceMax", reduction<row_max>},
        {"ReduceMean", reduction<row_mean>},
        {"ReduceMin", reduction<row_min>},
        {"ReduceProd", reduction<row_product>},
        {"ReduceSum", reduction<row_sum>},
        {"ReduceSumSquare", reduction<row_squares>},
        {"Softmax", softmax<Op::Softmax>},
    };
}

}  // namespace formic::onnx
