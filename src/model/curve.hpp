// Response curves. Each is a function of one float, whose code is made from its numbers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::model {

/// The numbers of an entry of `curves`.
struct Curve {
    enum class Shape : std::uint8_t { Linear, Power, Logistic, Piecewise };

    struct Number {
        float value = 0;
        Location where{};
    };
    /// The ends of a range; or the input and the output of a point.
    using Pair = std::array<Number, 2>;

    Shape shape = Shape::Linear;
    Pair input{};                       ///< Unless it is piecewise.
    std::optional<Pair> output{};       ///< Unless it is piecewise. Empty means from 0 to 1.
    Number exponent{};                  ///< Of `Power`.
    std::optional<Number> midpoint{};   ///< Of `Logistic`. Empty means the middle of `input`.
    std::optional<Number> steepness{};  ///< Of `Logistic`. Empty means `usual_steepness`.
    std::vector<Pair> points{};         ///< Of `Piecewise`.
};

/// The key of each shape, in order.
inline constexpr std::array<std::string_view, 4> curve_shapes{"linear", "power", "logistic", "piecewise"};
inline constexpr std::size_t most_curve_points = 64;
inline constexpr float usual_steepness = 10;

/// The function that the curve is. Reports numbers that make no curve, and then gives nothing.
/// Its code calls built-in functions only, whatever the behaviour declares under their names.
std::optional<Function> function_of(const Text& name, Curve curve, Diagnostics& diagnostics);

}  // namespace formic::model
