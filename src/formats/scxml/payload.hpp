#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/scxml/chart.hpp"
#include "formats/scxml/code.hpp"

namespace formic::formats::scxml {

/// What a <send> or a <donedata> carries. Its fields are given as a statement has them: `(damage = 5)`.
class Payload {
public:
    Payload(const XmlElement& holder, const Scope& scope);

    /// Whether it names a location that does not exist.
    [[nodiscard]] bool fails() const { return fails_; }

    /// Declares the fields in the event.
    [[nodiscard]] std::string attach_to(const std::string& event) const;
    /// The same for an event that must stay as it is. Empty if that has a field with another type, or if it
    /// lacks one and `all` are needed.
    [[nodiscard]] std::optional<std::string> fit_to(const std::string& event, bool all) const;

private:
    void add_location(const Text& key, const Text& location);
    void add_content(const XmlElement& content);

    const Scope& scope_;
    std::vector<std::pair<Text, Code>> fields_;
    bool fails_ = false;
};

}  // namespace formic::formats::scxml
