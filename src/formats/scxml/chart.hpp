#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "base/diagnostics.hpp"
#include "formats/scxml/facts.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats::scxml {

/// What all parts of the translation of one chart share.
struct ScxmlChart {
    const XmlElement& root;
    std::map<std::string, const XmlElement*> states;  ///< By id.
    bool handles_errors = false;                      ///< A transition names `error.execution`.
    Facts facts;
    Diagnostics diagnostics;  ///< Of the present pass.
};

/// Where a piece of code runs.
struct Scope {
    ScxmlChart& chart;
    Descriptors events{"*"};  ///< Those that `_event` can be.
    /// In the first value of a variable, the place of that variable: those after it have none yet.
    std::optional<std::size_t> binding{};
};

}  // namespace formic::formats::scxml
