#pragma once

#include <span>
#include <string>
#include <string_view>

#include <formic/tune.hpp>

namespace formic::tuning {

/// The fitness by generation, as SVG.
std::string plot(std::string_view title, std::span<const Generation> history);

}  // namespace formic::tuning
