#pragma once

#include <cstdint>
#include <vector>

namespace formic::runtime {

/// The instruction sets that this build and this processor have, best first.
std::vector<std::int64_t> vector_targets();
const char* vector_target_name(std::int64_t target);

}  // namespace formic::runtime
