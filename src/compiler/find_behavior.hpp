#pragma once

#include <functional>
#include <string_view>

#include "model/behavior.hpp"

namespace formic::compiler {

/// Gives the behaviour that `agent<name>` refers to, or null. Only its declarations are read.
using FindBehavior = std::function<const model::Behavior*(std::string_view name)>;

}  // namespace formic::compiler
