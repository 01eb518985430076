// Executable content.
#pragma once

#include <string>
#include <string_view>

#include "formats/scxml/chart.hpp"
#include "model/behavior.hpp"

namespace formic::formats::scxml {

/// Adds the content of an <onentry>, <onexit> or <transition>.
void add_block(const XmlElement& block, const Scope& scope, model::Statements& statements);

/// The statements for one element.
struct ActionCode {
    std::string code;
    bool can_fail = false;
};

/// Raises an error event and ends the block. If no transition awaits the error, it logs the reason.
ActionCode failure(std::string_view error, std::string_view reason, const XmlElement& action,
                   ScxmlChart& chart);

/// The variable that a location names. If there is none, null: the element must fail when it runs. Unless
/// the chart handles such errors, that is a slip, and is reported at once.
Slot* find_location(const Text& location, const Scope& scope);

/// Declares an event, and gives its name as a statement has it.
std::string event_label(const Text& event, ScxmlChart& chart);

ActionCode send(const XmlElement& action, const Scope& scope);
ActionCode cancel(const XmlElement& action, const Scope& scope);

/// Raises `done.state.ID` with the <donedata> of a <final>.
std::string raise_done(const Text& parent_id, const XmlElement& final_state, const Scope& scope);
/// Gives the host the <donedata> of a <final> that ends the chart.
std::string emit_done(const Text& final_id, const XmlElement& data, const Scope& scope);

}  // namespace formic::formats::scxml
