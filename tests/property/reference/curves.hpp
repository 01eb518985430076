#pragma once

#include "model/curve.hpp"

namespace formic::reference {

/// As docs/curves.md defines it. It goes by the curve's numbers, not by the code that is made from them.
float value_on(const model::Curve& curve, float x);

}  // namespace formic::reference
