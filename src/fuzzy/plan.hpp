// A compiled fuzzy system: steps that each work out one column of doubles from earlier ones. Floats would not
// do, since whether a rule fires, and where a plateau ends, turn on differences of a millionth.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/calculation.hpp"
#include "fuzzy/system.hpp"

namespace formic::fuzzy {

/// Numbers that are closer than this count as equal.
inline constexpr double tolerance = 1e-6;

inline double tolerance_in(Dialect dialect) {
    return is_exact(dialect) ? 0 : tolerance;
}

/// The rows of a column. A plan's columns then stay in the first cache.
inline constexpr std::size_t column_rows = 64;
/// The rows whose whole curves are held at one time.
inline constexpr std::size_t strip_rows = Calculation::padding;

using Column = std::uint32_t;
using Numbers = std::array<double, 6>;
using Function = double (*)(double, double);

enum class Op : std::uint8_t {
    Input,      ///< Of the batch, by `index`.
    Output,     ///< Likewise.
    Defuzzify,  ///< The figure of that `index`.
    Call,       ///< The function of that `index`.
    Combine,    ///< By the `Norm` in `index`.
    // These are the functions of pointwise.hpp.
    Fill,
    Plane,
    Divide,
    Distance,
    Band,
    BandOfProduct,
    BandOfMinimum,
    Clamp,
    Select,
    Same,
    Weigh,
    NumberOr,
    FiniteOr,
    Root,
    Extremely,
    Seldom,
    Share,
    WideExp,
    Trapezoid,
    Segment,
    SCurve,
    Sigmoid,
    InverseSigmoid,
    Gaussian,
    Bell,
    Spike,
    Cosine,
    Concave,
};

struct Step {
    Op op = Op::Fill;
    std::array<Column, 3> from{};
    Numbers numbers{};
    std::uint32_t index = 0;
    Column to = 0;
};

/// The curve that rules give an output, and how one value is taken from it.
struct Figure {
    /// A term's degrees at the points from `first` on. It is 0 at all others.
    struct Curve {
        std::size_t first = 0;
        std::vector<double> degrees;
        bool is_wild = false;  ///< Some are such that even a degree of 0 does not cancel them.
    };
    struct Layer {
        std::size_t curve = 0;
        Norm implication = Norm::Minimum;
        Column degree = 0;
        std::vector<Column> moving;  ///< For a term that depends on the inputs, its degree at every point.
    };

    Defuzzifier defuzzifier;
    Norm aggregation = Norm::Maximum;
    double min = 0;
    double max = 0;
    Dialect dialect = Dialect::Formic;
    std::vector<Curve> curves;
    std::vector<Layer> layers;

    [[nodiscard]] double spacing() const { return (max - min) / defuzzifier.resolution; }
    /// The points are in the middles of equal parts of the range, or in jFuzzyLogic at their starts.
    [[nodiscard]] double point(double index) const {
        return min + (index + (dialect == Dialect::JFuzzyLogic ? 0 : 0.5)) * spacing();
    }
};

struct Plan {
    std::vector<Step> steps;
    std::vector<Figure> figures;
    std::vector<Function> functions;
    std::size_t columns = 0;
    std::size_t most_points = 0;  ///< Of any figure.

    [[nodiscard]] std::size_t scratch_doubles() const {
        return columns * column_rows + 2 * most_points * strip_rows;
    }
};

void run(const Plan& plan, const Calculation::Batch& batch);

/// For a plan with one input, one output and no figures: what it gives for each of `values`, at full
/// precision.
std::vector<double> tabulate(const Plan& plan, std::vector<double> values);

}  // namespace formic::fuzzy
