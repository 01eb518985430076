#include "base/number_text.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

namespace formic {

double shortest_decimal(float number) {
    std::array<char, 32> digits{};
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    double decimal = 0;
    std::from_chars(digits.data(), end, decimal);
    // For a very few floats, the shortest digits do not survive being rounded to a double first.
    return static_cast<float>(decimal) == number ? decimal : number;
}

std::string spell_number(double number) {
    if (std::isnan(number)) return ".nan";
    if (std::isinf(number)) return number > 0 ? ".inf" : "-.inf";
    return fmt::format("{}", number);
}

}  // namespace formic
