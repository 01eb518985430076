// Numbers and vectors, handled alike as lists of parts.
#pragma once

#include <string>

#include <formic/value.hpp>

#include "base/collection.hpp"
#include "base/random.hpp"
#include "base/types.hpp"
#include "tools/scenario/report.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

constexpr bool is_numeric(Type type) {
    return type == Type::Int || holds_floats(type);
}

constexpr bool can_sum(Type type) {
    return type == Type::Float || type == Type::Int || type == Type::Bool;
}

/// Part `index` of a number or a vector. A bool counts as 0 or 1.
double part_of(const Value& value, std::size_t index);
/// All the parts, as they are shown. A moment has its seconds.
Numbers parts_of(const Value& value);
/// As it would be written in a scenario. Of a list or a map, it has the first `most_items`.
std::string to_text(const Shown& value, std::size_t most_items = max_capacity);

/// Whether every part is in the range, give or take the rounding errors that floats gather.
bool contains(const PartLimits& range, const Numbers& parts);

Value draw(const Scatter& scatter, RandomStream stream);

}  // namespace formic::scenario
