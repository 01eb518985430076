// What docs/language.md says of truncating a float that is made of ints and `/`.
#pragma once

#include <cstdint>
#include <optional>

#include <formic/value.hpp>

#include "expr/syntax.hpp"

namespace formic::reference {

/// The value lies between `whole` and the next int to the side of `side`, which is -1, 0 or 1.
struct Fraction {
    std::int32_t whole = 0;
    std::optional<int> side{};  ///< None once the value has been rounded.
};

struct Number {
    Value value;
    std::optional<Fraction> fraction{};

    [[nodiscard]] bool is_made_of_ints() const { return value.type() == Type::Int || fraction; }
    [[nodiscard]] Value truncated() const;
    /// What it becomes where this type is wanted.
    [[nodiscard]] Value as(Type type) const;
};

Number operator-(const Number& a);
/// Any binary operator but `and` and `or`.
Number apply_operator(expr::Operator op, const Number& a, const Number& b);

}  // namespace formic::reference
