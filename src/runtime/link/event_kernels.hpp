#pragma once

#include "runtime/link/kernels/kernels.hpp"

namespace formic::runtime {

/// For an operation that reads the event. It works on lists only.
Kernel event_kernel_for(Op op);

}  // namespace formic::runtime
