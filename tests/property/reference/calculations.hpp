#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/behavior.hpp"

namespace formic::reference {

/// Calls the behaviour's fuzzy system or network of this name, if it has one, for one row on the plainest
/// instruction set. Their own arithmetic is checked in their own tests.
std::optional<Value> calculate(const model::Behavior& behavior, const std::string& name,
                               std::span<const Value> arguments);

}  // namespace formic::reference
