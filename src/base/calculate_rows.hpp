#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/calculation.hpp"

namespace formic {

/// For tools that have rows and no world. `rows` has the inputs of each row end to end, and so does the
/// result its outputs. Without a Highway target, it runs on the best one.
std::vector<float> calculate_rows(const Calculation& calculation, std::span<const float> rows,
                                  std::optional<std::int64_t> target = {});

}  // namespace formic
