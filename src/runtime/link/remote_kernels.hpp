#pragma once

#include "runtime/link/kernels/kernels.hpp"

namespace formic::runtime {

/// For `Op::Remote` of a variable of that type. If the agent `is_element` of a loop that runs on pairs, the
/// kernel heeds `Frame::elements_population`.
Kernel remote_kernel_for(Type type, bool is_element);

}  // namespace formic::runtime
