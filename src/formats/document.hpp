// A YAML or JSON document as a tree with source positions.
#pragma once

#include <cstddef>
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

/// How deep lists and maps may nest.
inline constexpr std::size_t deepest_nesting = 256;
/// How many values a document may hold, counting those that aliases repeat.
inline constexpr std::size_t most_values = 1'000'000;
inline constexpr std::size_t most_keys_in_a_map = 100'000;

struct Entry;

struct Node {
    enum class Kind : std::uint8_t { Null, Scalar, List, Map };
    enum class Style : std::uint8_t { Plain, Quoted, Block, Flow, Script };

    Kind kind = Kind::Null;
    Style style = Style::Plain;
    /// An error about this node has been given. It is null, and readers say no more about it.
    bool rejected = false;
    bool unordered = false;  ///< It is a map from a language that does not keep keys in order.
    Text text;               ///< A scalar's value. Every node has `text.where`.
    std::vector<Node> items;
    std::vector<Entry> entries;  ///< In written order, with no key twice.

    /// The value under a key of a map, or null.
    [[nodiscard]] const Node* find(std::string_view key) const;
};

struct Entry {
    Text key;
    Node value;
};

/// Whether YAML reads this text, without quotes, as no value.
bool is_null(std::string_view plain);

/// Gives nothing after a syntax error. Lesser errors, such as a duplicate key, still give a tree.
/// An empty file gives a null node.
std::optional<Node> parse_document(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);

}  // namespace formic::formats
