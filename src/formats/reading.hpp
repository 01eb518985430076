// Taking typed things out of a document. Each `read_` function reports a node of the wrong shape and then
// gives nothing, so that its caller can go on to find more errors.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <formic/value.hpp>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "formats/document.hpp"

namespace formic::formats {

/// Whether an error has been given about the node or about one inside it.
bool has_rejected_part(const Node& node);

/// Reports "expected WHAT, found ...", unless the node has been rejected already.
void report_expected(const Node& node, std::string_view what, Diagnostics& diagnostics);

/// Reports "unknown key 'x' in OWNER", with the nearest known key, or else all of them.
void report_unknown_key(const Text& key, std::span<const std::string_view> known, std::string_view owner,
                        Diagnostics& diagnostics);
/// Reports each key of a map that is not known. True if all are.
bool check_keys(const Node& map, std::span<const std::string_view> known, std::string_view owner,
                Diagnostics& diagnostics);

/// The entries of a map. An empty value has none.
std::span<const Entry> read_entries(const Node& node, std::string_view what, Diagnostics& diagnostics);
/// The same where the order counts, so that it may be a list of such maps too.
std::vector<const Entry*> read_ordered_entries(const Node& node, std::string_view what,
                                               Diagnostics& diagnostics);
/// The items of a list. An empty value has none, and anything else is a list of one.
std::span<const Node> one_or_many(const Node& node);

/// Any scalar, as it is spelt.
std::optional<Text> read_text(const Node& node, std::string_view what, Diagnostics& diagnostics);
std::optional<bool> read_bool(const Node& node, Diagnostics& diagnostics);
/// A number, or a duration such as `2s` or `500ms` in seconds.
std::optional<double> read_number(const Node& node, Diagnostics& diagnostics);
std::optional<std::uint64_t> read_whole_number(const Node& node, std::uint64_t least, std::uint64_t most,
                                               Diagnostics& diagnostics);
/// A vector is a list of numbers, and the only agent is `none`. A symbol's text is `node.text.value`.
/// A moment is `never` or a time of the world. A list or a map is no `Value`, and is reported.
std::optional<Value> read_value(const Node& node, Type type, Diagnostics& diagnostics);

/// These go by spelling alone, and report nothing.
std::optional<bool> parse_bool(std::string_view text);
/// Includes durations. A number that is too large or too small for a double is still spelt as one.
bool is_number(std::string_view text);

}  // namespace formic::formats
