// Puts a world's lists into words.
#pragma once

#include <formic/world.hpp>

#include "tools/scenario/namebook.hpp"
#include "tools/scenario/report.hpp"

namespace formic::scenario {

/// Tells of dropped messages, transitions, logs and emissions.
void narrate(World& world, const Namebook& names, Listener& listener);
FaultReport report_fault(World& world, const Namebook& names, const Fault& fault);

}  // namespace formic::scenario
