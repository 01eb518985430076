#pragma once

#include <formic/value.hpp>

#include "runtime/memory/buffer.hpp"

namespace formic::runtime {

class Simulation;

/// Adds the value as `log` shows it.
void write_value(Buffer<char>& text, const Value& value, Simulation& simulation);

}  // namespace formic::runtime
