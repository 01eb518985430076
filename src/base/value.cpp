#include <formic/value.hpp>

#include "base/platform/float_mode.hpp"

namespace formic {

Value::Value(double value) {
    const platform::StandardFloats floats;
    const volatile double given = value;  // So that the compiler cannot round it before the mode is set.
    store(static_cast<float>(given));
}

}  // namespace formic
