// Numbers from text and to text. No locale changes either.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace formic {

/// None unless all of the text is a number that fits. A whole number can be given a base.
template <class Number, class... Base>
std::optional<Number> number_from(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// The double with the shortest text that rounds to this float: 0.1 for 0.1f.
double shortest_decimal(float number);
/// The shortest YAML that gives the same bits.
std::string spell_number(double number);

}  // namespace formic
