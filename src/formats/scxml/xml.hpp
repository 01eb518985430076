// An XML document as a tree that remembers where each part was written.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/source.hpp"

namespace formic::formats::scxml {

inline constexpr std::string_view scxml_namespace = "http://www.w3.org/2005/07/scxml";

struct XmlAttribute {
    Text name;
    Text value;
};

struct PrefixedAttribute {
    Text name;          ///< Without its prefix.
    std::string space;  ///< The address of its namespace, if that is declared.
};

struct XmlElement {
    std::string name;   ///< Without its prefix.
    std::string space;  ///< The address of its namespace; SCXML's if it has none.
    Location where;
    std::vector<XmlAttribute> attributes;  ///< Those with no prefix.
    std::vector<PrefixedAttribute> prefixed;
    std::vector<std::string> spaces;  ///< The namespaces that it declares.
    std::vector<XmlElement> children;
    Text content;  ///< The text between its tags.

    /// Null if the attribute is absent or blank, as editors leave those that are not filled in.
    [[nodiscard]] const Text* find(std::string_view attribute) const;
    [[nodiscard]] const XmlElement* child(std::string_view child_name) const;
};

std::optional<XmlElement> parse_xml(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);

/// As `Text::at`, for text that was written with references such as `&lt;`.
Location locate(const Text& text, std::size_t index);

/// The parts of a list that is separated by white space.
std::vector<Text> words(const Text& list);

/// Checks that each element is in its place and has the right attributes, and removes those of editors.
void check_schema(XmlElement& root, Diagnostics& diagnostics);

/// Whether the chart was written for Qt's processor.
bool is_from_qt(const XmlElement& root);

/// Whether it is a <state>, <parallel>, <final> or <history>.
bool is_state(const XmlElement& element);

}  // namespace formic::formats::scxml
