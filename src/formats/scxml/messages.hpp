// The elements that make and withdraw events.
#pragma once

#include <string>

#include "formats/scxml/actions.hpp"

namespace formic::formats::scxml {

/// Declares an event, and gives its name as a statement has it.
std::string event_label(const Text& event, Chart& chart);

Step send(const Element& action, const Scope& scope);
Step cancel(const Element& action, const Scope& scope);

/// Raises `done.state.ID` with the <donedata> of a <final>.
std::string raise_done(const Text& parent_id, const Element& final_state, const Scope& scope);

}  // namespace formic::formats::scxml
