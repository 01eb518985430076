// How the parts of a fuzzy system are spelt.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace formic::fuzzy {

// Each list is in the order of its enum.
inline constexpr auto shape_names = std::to_array<std::string_view>({"arc",
                                                                     "bell",
                                                                     "binary",
                                                                     "clipped_sigmoid_difference",
                                                                     "concave",
                                                                     "constant",
                                                                     "cosine",
                                                                     "discrete",
                                                                     "function",
                                                                     "gaussian",
                                                                     "gaussian_product",
                                                                     "linear",
                                                                     "pi_shape",
                                                                     "ramp",
                                                                     "rectangle",
                                                                     "semi_ellipse",
                                                                     "sigmoid",
                                                                     "sigmoid_difference",
                                                                     "sigmoid_product",
                                                                     "spike",
                                                                     "s_shape",
                                                                     "trapezoid",
                                                                     "triangle",
                                                                     "z_shape"});
inline constexpr auto dialect_names =
    std::to_array<std::string_view>({"formic", "fuzzylite6", "fuzzylite8", "jfuzzylogic"});
inline constexpr auto norm_names = std::to_array<std::string_view>(
    {"none", "minimum", "algebraic_product", "bounded_difference", "drastic_product", "einstein_product",
     "hamacher_product", "nilpotent_minimum", "maximum", "algebraic_sum", "bounded_sum", "drastic_sum",
     "einstein_sum", "hamacher_sum", "nilpotent_maximum", "normalized_sum", "unbounded_sum"});
inline constexpr auto defuzzifier_names = std::to_array<std::string_view>(
    {"none", "centroid", "bisector", "smallest_of_maximum", "mean_of_maximum", "largest_of_maximum",
     "weighted_average", "weighted_sum", "centroid_of_singletons"});
inline constexpr auto kind_names =
    std::to_array<std::string_view>({"automatic", "takagi_sugeno", "tsukamoto"});
inline constexpr auto activation_names = std::to_array<std::string_view>(
    {"general", "first", "last", "highest", "lowest", "proportional", "threshold"});
inline constexpr auto comparison_names = std::to_array<std::string_view>({"<", "<=", "==", "!=", ">=", ">"});

/// Letter case does not count.
bool same_name(std::string_view a, std::string_view b);
/// Nor do `_` and `-`, so `AlgebraicProduct` is `algebraic_product`.
bool same_keyword(std::string_view a, std::string_view b);

template <class Enum, class Names>
std::optional<Enum> keyword_among(const Names& names, std::string_view word) {
    const auto found = std::ranges::find_if(names, [&](auto name) { return same_keyword(name, word); });
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

template <class Names, class Enum>
std::string_view keyword_of(const Names& names, Enum value) {
    return names[static_cast<std::size_t>(value)];
}

/// The variable or term of exactly this name, or else the first that differs only in letter case.
template <class Items>
std::optional<std::size_t> index_named(const Items& items, std::string_view name) {
    auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name.value == name; });
    if (found == items.end())
        found =
            std::ranges::find_if(items, [&](const auto& item) { return same_name(item.name.value, name); });
    return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

/// A decimal number, `nan` or `inf`, with any sign.
std::optional<double> number_in(std::string_view word);

inline constexpr std::string_view blanks = " \t\r\n\f\v";
/// With a plain space for each byte of a no-break or wide one, so that offsets stay as they are.
std::string with_plain_spaces(std::string text);

}  // namespace formic::fuzzy
