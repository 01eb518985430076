// The operators and the pure functions of the language, on single values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <formic/value.hpp>

#include "expr/syntax.hpp"

namespace formic::reference {

/// An int or a float, as a float.
float number(const Value& value);
bool truth(const Value& value);
bool is_nan(const Value& value);
/// One float of a vector. Every part of a number is the number.
float part(const Value& value, std::size_t index);
Value with_part(const Value& vector, std::size_t index, float value);
/// What a variable of this type holds once code has stored `value` in it.
Value stored_as(Type type, const Value& value);

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
/// Never gives an int.
Value operator/(const Value& a, const Value& b);
Value operator-(const Value& a);
bool less(const Value& a, const Value& b);

/// Any binary operator but `and` and `or`.
Value apply_operator(expr::Operator op, const Value& a, const Value& b);
/// Any built-in function whose result depends on its arguments alone.
Value apply_function(const std::string& function, std::span<const Value> arguments);

float dot(const Value& a, const Value& b);
Value normalize(const Value& vector);

}  // namespace formic::reference
