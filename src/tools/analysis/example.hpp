#pragma once

#include <string>

#include <formic/value.hpp>

#include "base/types.hpp"

namespace formic::analysis {

/// A value with which something can be seen to happen.
struct Example {
    std::string name;  ///< Such as `dist`, `event.damage` or `time_in_state`.
    Value value;
    std::string text;          ///< The value as code writes it: `0.5`, `true`, `'calm'`, `vec2(1, 0)`.
    Role role = Role::Hidden;  ///< `Hidden` unless `name` is that of a param, input, var or global.
};

}  // namespace formic::analysis
