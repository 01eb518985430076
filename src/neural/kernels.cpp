#include "neural/kernels.hpp"

#include <algorithm>

#include "neural/activations.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace formic::neural::HWY_NAMESPACE {
namespace {

#include "neural/dense-inl.hpp"

/// In whole vectors, so that the compiler needs no loop for the rest.
template <class Function, class... Sources>
HWY_NOINLINE void map_arrays(std::size_t count, float* HWY_RESTRICT to, Function function,
                             const Sources* HWY_RESTRICT... from) {
    const std::size_t padded = hwy::DivCeil(count, Calculation::padding) * Calculation::padding;
    for (std::size_t i = 0; i < padded; ++i) to[i] = function(from[i]...);
}

template <class Function>
void map_one(const Work& work, Function function) {
    map_arrays(work.step.width * work.rows, work.to, function, work.from[0]);
}

template <class Function>
void map_two(const Work& work, Function function) {
    map_arrays(work.step.width * work.rows, work.to, function, work.from[0], work.from[1]);
}

/// Calls `visit(value, row, position in an array)` for `width` values. Rows are independent of each other.
template <class Visit>
HWY_INLINE void each_value(const Work& work, std::size_t width, Visit visit) {
    if (work.rows == 1) {
        for (std::size_t i = 0; i < width; ++i) visit(i, 0, i);
        return;
    }
    const std::size_t rows = work.rows / Calculation::padding * Calculation::padding;
    for (std::size_t i = 0; i < width; ++i) {
#if HWY_COMPILER_GCC_ACTUAL
#pragma GCC ivdep
#endif
        for (std::size_t row = 0; row < rows; ++row) visit(i, row, i * rows + row);
    }
}

using PerRow = std::array<float, tile_rows>;

/// `combine(result so far, value, row)` over the values of each row, in order.
template <class Combine>
PerRow fold(const Work& work, const float* values, float start, Combine combine) {
    PerRow result;
    result.fill(start);
    each_value(work, work.from_width, [&](std::size_t, std::size_t row, std::size_t at) {
        result[row] = combine(result[row], values[at], row);
    });
    return result;
}

PerRow sums(const Work& work, const float* values) {
    return fold(work, values, 0, [](float sum, float x, std::size_t) { return sum + x; });
}

PerRow largest(const Work& work) {
    return fold(work, work.from[0], -std::numeric_limits<float>::infinity(),
                [](float most, float x, std::size_t) { return maths::max(most, x); });
}

/// Sets each value to `function(the value in from, row)`.
template <class Function>
void map_by_row(const Work& work, const float* from, Function function) {
    float* const to = work.to;
    each_value(work, work.step.width,
               [&](std::size_t, std::size_t row, std::size_t at) { to[at] = function(from[at], row); });
}

/// Sets each value to `function(its source, its number in the first part, its number in the second)`.
template <class Function>
void map_with_parts(const Work& work, Function function) {
    const float* const first = work.step.numbers.data();
    const float* const second = first + work.step.width;
    const float* const from = work.from[0];
    float* const to = work.to;
    each_value(work, work.step.width, [&](std::size_t i, std::size_t, std::size_t at) {
        to[at] = function(from[at], first[i], second[i]);
    });
}

void softmax(const Work& work) {
    const PerRow most = largest(work);
    map_by_row(work, work.from[0],
               [&](float x, std::size_t row) { return activations::exp_of_negative(x - most[row]); });
    PerRow total = sums(work, work.to);
    if (work.step.op == Op::Softmax) {
        map_by_row(work, work.to, [&](float x, std::size_t row) { return x / total[row]; });
        return;
    }
    for (float& sum : total) sum = maths::log(sum);
    map_by_row(work, work.from[0], [&](float x, std::size_t row) { return (x - most[row]) - total[row]; });
}

void layer_norm(const Work& work) {
    const auto count = static_cast<float>(work.step.width);
    PerRow mean = sums(work, work.from[0]);
    for (float& sum : mean) sum /= count;
    PerRow deviation = fold(work, work.from[0], 0, [&](float sum, float x, std::size_t row) {
        return sum + (x - mean[row]) * (x - mean[row]);
    });
    for (float& sum : deviation) sum = std::sqrt(sum / count + work.step.numbers[0]);
    map_by_row(work, work.from[0],
               [&](float x, std::size_t row) { return (x - mean[row]) / deviation[row]; });
}

PerRow argmax(const Work& work) {
    PerRow most;
    most.fill(-std::numeric_limits<float>::infinity());
    PerRow position{};
    const float* const from = work.from[0];
    each_value(work, work.from_width, [&](std::size_t i, std::size_t row, std::size_t at) {
        position[row] = from[at] > most[row] ? static_cast<float>(static_cast<int>(i)) : position[row];
        most[row] = maths::max(most[row], from[at]);
    });
    return position;
}

void store(const Work& work, const PerRow& values) {
    std::copy(values.begin(), values.end(), work.to);
}

void constant(const Work& work) {
    const float* const values = work.step.numbers.data();
    float* const to = work.to;
    each_value(work, work.step.width,
               [&](std::size_t i, std::size_t, std::size_t at) { to[at] = values[i]; });
}

void pick(const Work& work) {
    float* to = work.to;
    for (const float position : work.step.numbers)
        to = std::copy_n(work.from[0] + static_cast<std::size_t>(position) * work.rows, work.rows, to);
}

/// Sines are quicker without one, since their loop then has no branch.
bool has_far_angle(const Work& work) {
    int found = 0;
    for (std::size_t i = 0; i < work.step.width * work.rows; ++i)
        found |= static_cast<int>(std::abs(work.from[0][i]) > maths::series::largest_near_angle);
    return found != 0;
}

void run_step(const Work& work) {
    namespace act = activations;
    const float first = work.step.numbers.empty() ? 0 : work.step.numbers.front();
    const float last = work.step.numbers.empty() ? 0 : work.step.numbers.back();
    switch (work.step.op) {
    case Op::Input:
    case Op::Concat: return;
    case Op::Constant: return constant(work);
    case Op::Dense: return dense(work);
    case Op::Pick: return pick(work);
    case Op::Normalize: return map_with_parts(work, [](float x, float a, float b) { return (x - a) / b; });
    case Op::Rescale: return map_with_parts(work, [](float x, float a, float b) { return x * a + b; });
    case Op::LayerNorm: return layer_norm(work);
    case Op::Softmax:
    case Op::LogSoftmax: return softmax(work);
    case Op::Argmax: return store(work, argmax(work));
    case Op::Sum: return store(work, sums(work, work.from[0]));
    case Op::Largest: return store(work, largest(work));
    case Op::Clip: return map_one(work, [=](float x) { return maths::min(maths::max(x, first), last); });
    case Op::LeakyRelu: return map_one(work, [=](float x) { return x < 0 ? x * first : x; });
    case Op::Elu: return map_one(work, [=](float x) { return act::elu(x, first); });
    case Op::Relu: return map_one(work, [](float x) { return maths::max(x, 0); });
    case Op::Tanh: return map_one(work, [](float x) { return act::tanh(x); });
    case Op::Sigmoid: return map_one(work, [](float x) { return act::sigmoid(x); });
    case Op::Swish: return map_one(work, [](float x) { return x * act::sigmoid(x); });
    case Op::Gelu: return map_one(work, [](float x) { return act::gelu(x); });
    case Op::Softplus: return map_one(work, [](float x) { return act::softplus(x); });
    case Op::Softsign: return map_one(work, [](float x) { return x / (1 + std::abs(x)); });
    case Op::Erf: return map_one(work, [](float x) { return act::erf(x); });
    case Op::Exp: return map_one(work, [](float x) { return maths::exp(x); });
    case Op::Log: return map_one(work, [](float x) { return maths::log(x); });
    case Op::Sqrt: return map_one(work, [](float x) { return std::sqrt(x); });
    case Op::Sin:
        if (has_far_angle(work)) return map_one(work, [](float x) { return maths::sin(x); });
        return map_one(work, [](float x) { return maths::near_sin(x); });
    case Op::Cos:
        if (has_far_angle(work)) return map_one(work, [](float x) { return maths::cos(x); });
        return map_one(work, [](float x) { return maths::near_cos(x); });
    case Op::Abs: return map_one(work, [](float x) { return std::abs(x); });
    case Op::Floor: return map_one(work, [](float x) { return act::floor(x); });
    case Op::Round: return map_one(work, [](float x) { return act::round(x); });
    case Op::Add: return map_two(work, [](float a, float b) { return a + b; });
    case Op::Subtract: return map_two(work, [](float a, float b) { return a - b; });
    case Op::Multiply: return map_two(work, [](float a, float b) { return a * b; });
    case Op::Divide: return map_two(work, [](float a, float b) { return a / b; });
    case Op::Remainder: return map_two(work, [](float a, float b) { return maths::remainder(a, b); });
    case Op::Power: return map_two(work, [](float a, float b) { return maths::pow(a, b); });
    case Op::Min: return map_two(work, [](float a, float b) { return maths::min(a, b); });
    case Op::Max: return map_two(work, [](float a, float b) { return maths::max(a, b); });
    case Op::Less: return map_two(work, [](float a, float b) { return a < b ? 1.0F : 0.0F; });
    case Op::Equal: return map_two(work, [](float a, float b) { return a == b ? 1.0F : 0.0F; });
    case Op::Select:
        return map_arrays(
            work.step.width * work.rows, work.to,
            [](float test, float a, float b) { return test != 0 ? a : b; }, work.from[0], work.from[1],
            work.from[2]);
    }
}

}  // namespace
}  // namespace formic::neural::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace formic::neural {

HWY_EXPORT(run_step);

Kernel kernel_for([[maybe_unused]] std::int64_t target) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
    return HWY_STATIC_DISPATCH(run_step);
#else
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    return HWY_DISPATCH_TABLE(run_step)[chosen.GetIndex()];
#endif
}

}  // namespace formic::neural
#endif
