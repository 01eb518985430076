// The data that every invented machine has.
#pragma once

#include <array>

namespace formic::bench::invented {

inline constexpr std::array input_names{"in0", "in1", "in2"};
inline constexpr std::array variable_names{"v0", "v1", "v2", "v3", "v4"};

}  // namespace formic::bench::invented
