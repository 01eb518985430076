#pragma once

#include "formats/scxml/chart.hpp"
#include "model/behavior.hpp"

namespace formic::formats::scxml {

/// The events that a <transition> names; empty if it has none.
Descriptors descriptors_of(const Element& transition);

/// One pass over a chart whose states all have ids.
model::State translate_states(Chart& chart);

}  // namespace formic::formats::scxml
