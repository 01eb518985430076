// A fuzzy system as plain data. Names and rules are kept as written, and `compile` checks them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "base/source.hpp"

namespace formic::fuzzy {

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Where jFuzzyLogic and fuzzylite 8 are given none.
inline constexpr std::uint32_t finer_resolution = 1000;
inline constexpr std::uint32_t finest_resolution = 100'000;

/// Whose meaning a system has, on the points where tools differ.
enum class Dialect : std::uint8_t { Formic, Fuzzylite6, Fuzzylite8, JFuzzyLogic };

/// Whether degrees that differ by less than a millionth still count as different.
inline bool is_exact(Dialect dialect) {
    return dialect == Dialect::Fuzzylite8 || dialect == Dialect::JFuzzyLogic;
}

inline bool is_fuzzylite(Dialect dialect) {
    return dialect == Dialect::Fuzzylite6 || dialect == Dialect::Fuzzylite8;
}

enum class Shape : std::uint8_t {
    Arc,
    Bell,
    Binary,
    ClippedSigmoidDifference,
    Concave,
    Constant,
    Cosine,
    Discrete,
    Function,
    Gaussian,
    GaussianProduct,
    Linear,
    PiShape,
    Ramp,
    Rectangle,
    SemiEllipse,
    Sigmoid,
    SigmoidDifference,
    SigmoidProduct,
    Spike,
    SShape,
    Trapezoid,
    Triangle,
    ZShape,
};

/// Those before `Maximum` are kinds of `and`, and the rest are kinds of `or`.
enum class Norm : std::uint8_t {
    None,
    Minimum,
    AlgebraicProduct,
    BoundedDifference,
    DrasticProduct,
    EinsteinProduct,
    HamacherProduct,
    NilpotentMinimum,
    Maximum,
    AlgebraicSum,
    BoundedSum,
    DrasticSum,
    EinsteinSum,
    HamacherSum,
    NilpotentMaximum,
    NormalizedSum,
    UnboundedSum,
};

struct Term {
    Text name;
    Shape shape = Shape::Triangle;
    std::vector<double> parameters;  ///< In the order of the FLL format, without the height.
    double height = 1;
    Text formula;  ///< Of a `Function`.
    /// By its index, the formula of each parameter that depends on the inputs. Its number is NaN.
    std::map<std::size_t, Text> moving;
};

struct Variable {
    Text name;
    double min = -unbounded;
    double max = unbounded;
    std::vector<Term> terms;
    bool enabled = true;
    bool lock_range = false;  ///< Its value is kept between `min` and `max`.
};

struct Defuzzifier {
    /// Those before `WeightedAverage` look at points across the output's range.
    enum class Method : std::uint8_t {
        None,
        Centroid,
        Bisector,
        SmallestOfMaximum,
        MeanOfMaximum,
        LargestOfMaximum,
        WeightedAverage,
        WeightedSum,
        /// A weighted average in which the rules for one term are aggregated first: COGS in IEC 61131-7.
        CentroidOfSingletons,
    };
    /// How a weighted method gets a value from a term.
    enum class Kind : std::uint8_t { Automatic, TakagiSugeno, Tsukamoto };

    Method method = Method::None;
    std::uint32_t resolution = 100;
    Kind kind = Kind::Automatic;
};

struct Output : Variable {
    Norm aggregation = Norm::None;
    Defuzzifier defuzzifier;
    double fallback = no_value;    ///< Its value when no rule fires.
    bool lock_previous = false;    ///< The previous value, if there is one, goes before `fallback`.
    bool lock_is_implied = false;  ///< `lock_previous` is set only because the file gives no default.
};

/// Which of a block's rules fire.
struct Activation {
    enum class Method : std::uint8_t { General, First, Last, Highest, Lowest, Proportional, Threshold };
    enum class Comparison : std::uint8_t { Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater };

    Method method = Method::General;
    std::uint32_t count = 1;                             ///< Of `First`, `Last`, `Highest` and `Lowest`.
    Comparison comparison = Comparison::GreaterOrEqual;  ///< Of `Threshold`.
    double threshold = 0;                                ///< Of `First`, `Last` and `Threshold`.
};

struct RuleBlock {
    Text name;
    bool enabled = true;
    Norm conjunction = Norm::None;
    Norm disjunction = Norm::None;
    Norm implication = Norm::None;
    Activation activation;
    std::vector<Text> rules;  ///< Such as `if a is low and b is not very high then y is fast with 0.5`.
};

struct System {
    Text name;  ///< It may be empty, but its place is where errors about the whole system go.
    std::vector<Variable> inputs;
    std::vector<Output> outputs;
    std::vector<RuleBlock> blocks;
    Dialect dialect = Dialect::Formic;
};

/// What each parameter means. A shape that takes any number of them has none here.
std::vector<std::string_view> parameter_names(Shape shape);

/// Whether the term stands for a number, as in a Takagi-Sugeno system, and not for a curve.
inline bool is_crisp(const Term& term) {
    return term.shape == Shape::Constant || term.shape == Shape::Linear || term.shape == Shape::Function;
}

inline bool looks_across_range(const Defuzzifier& defuzzifier) {
    return defuzzifier.method != Defuzzifier::Method::None &&
           defuzzifier.method < Defuzzifier::Method::WeightedAverage;
}

/// The indices of those parameters that are places on the axis of the term's variable.
std::vector<std::size_t> positions(const Term& term);

/// Puts positions that have been moved back into an order that the shape allows. A ramp may go either way, so
/// it keeps the direction that it has in `original`.
void order_positions(Term& term, const Term& original);

/// The stretch on which the variable's terms change. If none has a place, the first is above the second.
std::pair<double, double> span_of_terms(const Variable& variable);

/// The variable's range. Where that is unbounded, the stretch on which its terms lie.
std::pair<double, double> extent(const Variable& variable);

}  // namespace formic::fuzzy
