#pragma once

#include <functional>
#include <span>
#include <string_view>

#include <formic/replay.hpp>

#include "program/origin.hpp"

namespace formic::replay {

/// A recording holds its behaviours as text, and the compiler lies above this layer.
using CompileOrigin = std::function<Result<Program>(const runtime::Origin&)>;

Result<Replay> open(std::string_view path, std::span<const Program> replacements, CompileOrigin compile);

}  // namespace formic::replay
