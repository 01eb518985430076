#pragma once

#include <deque>

#include "base/source.hpp"

namespace formic::compiler {

/// A whole number in code that lies between two floats.
struct LargeNumber {
    Location where;
    double value = 0;
    bool made_float = false;
};

using LargeNumbers = std::deque<LargeNumber>;

}  // namespace formic::compiler
