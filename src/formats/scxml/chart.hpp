#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "formats/scxml/facts.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats::scxml {

/// What all parts of the translation of one chart share.
struct ScxmlChart {
    const XmlElement& root;
    std::map<std::string, const XmlElement*> states;  ///< By id.
    std::set<std::string, std::less<>> descriptors;   ///< Of all transitions.
    bool from_qt = false;
    Facts facts;
    Diagnostics diagnostics;  ///< Of the present pass.

    /// Whether a transition matches the event by more than `*`.
    [[nodiscard]] bool awaits(std::string_view event) const {
        for (std::size_t dot = event.find('.'); dot != std::string_view::npos;
             dot = event.find('.', dot + 1)) {
            if (descriptors.contains(event.substr(0, dot))) return true;
        }
        return descriptors.contains(event);
    }
};

/// Where a piece of code runs.
struct Scope {
    ScxmlChart& chart;
    Descriptors events{"*"};  ///< Those that `_event` can be.
    /// In the first value of a variable, the place of that variable: those after it have none yet.
    std::optional<std::size_t> binding{};
};

}  // namespace formic::formats::scxml
