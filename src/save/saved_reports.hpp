// What code has emitted or logged between ticks, across a save.
#pragma once

#include "runtime/world/reports.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

SavedReports capture_reports(const Reports& pending);
void put_back_reports(SavedReports saved, Reports& pending);

}  // namespace formic::runtime
