#pragma once

#include "formats/document.hpp"
#include "formats/draft.hpp"

namespace formic::formats {

/// The values of the keys `transitions` and `on`. Both add to the state's transitions.
void read_transitions(const Node& value, model::State& state, Draft& draft);
void read_event_table(const Node& value, model::State& state, Draft& draft);

/// Whether it waits for a condition or a time, and then has nothing to do. A file must say so by `do: []`.
bool is_idle(const model::Transition& transition);

}  // namespace formic::formats
