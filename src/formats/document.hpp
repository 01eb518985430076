// A YAML or JSON document as a tree with source positions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/result.hpp>

#include "base/diagnostics.hpp"
#include "base/source.hpp"

namespace formic::formats {

struct Entry;

struct Node {
    enum class Kind : std::uint8_t { Null, Scalar, List, Map };
    enum class Style : std::uint8_t { Plain, Quoted, Block, Flow };

    Kind kind = Kind::Null;
    Style style = Style::Plain;
    Text text;  ///< A scalar's value. Every node has `text.where`.
    std::vector<Node> items;
    std::vector<Entry> entries;  ///< In written order, with no key twice.

    /// The value under a key of a map, or null.
    [[nodiscard]] const Node* find(std::string_view key) const;
};

struct Entry {
    Text key;
    Node value;
};

/// Gives nothing after a syntax error. Lesser errors, such as a duplicate key, still give a tree.
std::optional<Node> parse_document(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);

}  // namespace formic::formats
