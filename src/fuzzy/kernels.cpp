// Runs a plan.
#include <algorithm>
#include <limits>
#include <type_traits>

#include "fuzzy/plan.hpp"
#include "fuzzy/pointwise.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fuzzy/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace formic::fuzzy::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace pointwise;

/// `to` may be one of the others, but overlaps none in any other way.
template <auto Apply>
void each_row(double* to, const double* a, const double* b, const double* c, const Numbers& numbers,
              std::size_t strips) {
    using Type = decltype(Apply);
    const Numbers k = numbers;
#if !HWY_COMPILER_CLANG
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < strips * strip_rows; ++i) {
        if constexpr (std::is_invocable_v<Type, double>) {
            to[i] = Apply(a[i]);
        } else if constexpr (std::is_invocable_v<Type, double, double>) {
            to[i] = Apply(a[i], b[i]);
        } else if constexpr (std::is_invocable_v<Type, double, double, double>) {
            to[i] = Apply(a[i], b[i], c[i]);
        } else if constexpr (std::is_invocable_v<Type, double, Numbers>) {
            to[i] = Apply(a[i], k);
        } else {
            to[i] = Apply(a[i], b[i], k);
        }
    }
}

template <auto... Apply>
constexpr std::array kernels_of{each_row<Apply>...};

// In the order of `Norm` and of `Op`.
constexpr auto norms =
    kernels_of<minimum, algebraic_product, bounded_difference, drastic_product, einstein_product,
               hamacher_product, nilpotent_minimum, maximum, algebraic_sum, bounded_sum, drastic_sum,
               einstein_sum, hamacher_sum, nilpotent_maximum, normalized_sum, unbounded_sum>;
constexpr auto operations =
    kernels_of<fill, plane, divide, distance, band, band_of_product, band_of_minimum, clamp,
               pointwise::select, same, weigh, number_or, finite_or, root, extremely, seldom, share, wide_exp,
               trapezoid, segment, s_curve, sigmoid, inverse_sigmoid, gaussian, bell, spike, cosine, concave>;

constexpr std::size_t place_of(Norm norm) {
    return static_cast<std::size_t>(norm) - static_cast<std::size_t>(Norm::Minimum);
}
constexpr std::size_t place_of(Op op) {
    return static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::Fill);
}
static_assert(norms.size() == place_of(Norm::UnboundedSum) + 1 &&
              operations.size() == place_of(Op::Concave) + 1);

#include "fuzzy/figures-inl.hpp"

HWY_INLINE void compute(const Plan& plan, const Step& step, double* columns, std::size_t strips) {
    double* const to = columns + step.to * column_rows;
    const double* const a = columns + step.from[0] * column_rows;
    const double* const b = columns + step.from[1] * column_rows;
    const double* const c = columns + step.from[2] * column_rows;
    if (step.op >= Op::Fill) {
        operations[place_of(step.op)](to, a, b, c, step.numbers, strips);
    } else if (step.op == Op::Combine) {
        norms[place_of(static_cast<Norm>(step.index))](to, a, b, c, step.numbers, strips);
    } else if (step.op == Op::Call) {
        std::transform(a, a + strips * strip_rows, b, to, plan.functions[step.index]);
    } else {
        for (std::size_t row = 0; row < strips * strip_rows; row += strip_rows)
            defuzzify(plan.figures[step.index], columns + row, columns + plan.columns * column_rows,
                      to + row);
    }
}

void widen(double* HWY_RESTRICT to, const float* HWY_RESTRICT from, std::size_t strips) {
    for (std::size_t i = 0; i < strips * strip_rows; ++i) to[i] = from[i];
}

/// Instruction sets differ in which NaN they make.
void narrow(float* HWY_RESTRICT to, const double* HWY_RESTRICT from, std::size_t strips) {
    for (std::size_t i = 0; i < strips * strip_rows; ++i) {
        const auto value = static_cast<float>(from[i]);
        to[i] = value == value ? value : std::numeric_limits<float>::quiet_NaN();
    }
}

}  // namespace

void run_batch(const Plan& plan, const Calculation::Batch& batch) {
    auto* const columns = reinterpret_cast<double*>(batch.scratch);
    for (std::size_t first = 0; first < batch.rows; first += column_rows) {
        const std::size_t strips = (std::min(batch.rows - first, column_rows) + strip_rows - 1) / strip_rows;
        for (const Step& step : plan.steps) {
            if (step.op == Op::Input) {
                widen(columns + step.to * column_rows, batch.inputs[step.index] + first, strips);
            } else if (step.op == Op::Output) {
                narrow(batch.outputs[step.index] + first, columns + step.from[0] * column_rows, strips);
            } else {
                compute(plan, step, columns, strips);
            }
        }
    }
}

#if HWY_TARGET == HWY_STATIC_TARGET
void replace_column(const Plan& plan, double* values, double* columns) {
    for (const Step& step : plan.steps) {
        if (step.op == Op::Input) {
            std::copy_n(values, column_rows, columns + step.to * column_rows);
        } else if (step.op == Op::Output) {
            std::copy_n(columns + step.from[0] * column_rows, column_rows, values);
        } else {
            compute(plan, step, columns, column_rows / strip_rows);
        }
    }
}
#endif

}  // namespace formic::fuzzy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace formic::fuzzy {

HWY_EXPORT(run_batch);

void run(const Plan& plan, const Calculation::Batch& batch) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
    HWY_STATIC_DISPATCH(run_batch)(plan, batch);
#else
    hwy::ChosenTarget chosen;
    chosen.Update(batch.target);
    HWY_DISPATCH_TABLE(run_batch)[chosen.GetIndex()](plan, batch);
#endif
}

std::vector<double> tabulate(const Plan& plan, std::vector<double> values) {
    const std::size_t count = values.size();
    values.resize(count + column_rows);
    std::vector<double> columns(plan.scratch_doubles());
    for (std::size_t first = 0; first < count; first += column_rows)
        HWY_STATIC_DISPATCH(replace_column)(plan, &values[first], columns.data());
    values.resize(count);
    return values;
}

}  // namespace formic::fuzzy
#endif
