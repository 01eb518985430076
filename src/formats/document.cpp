#include "formats/document.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "formats/yaml_events.hpp"
#include "formats/yaml_traps.hpp"

namespace formic::formats {
namespace {

Node rejected_at(const Location& where) {
    return {.rejected = true, .text = {{}, where}};
}

// Leaves out the anchor and the header line of a block, so that only the value's own characters are covered.
void narrow_to_value(YamlEvent& event) {
    Location& where = event.text.where;
    const std::string_view all = written(where);
    std::size_t start = event.anchor.empty() ? 0 : all.find_first_not_of(" \t\r\n", event.anchor.size() + 1);
    if (event.style == Node::Style::Block) {
        start = all.find_first_not_of(" \r\n", all.find_first_of("\r\n", start));
    }
    if (start == std::string_view::npos) return;
    where.offset += static_cast<std::uint32_t>(start);
    where.length -= static_cast<std::uint32_t>(start);
}

// Moves in the entries of other maps, except those whose keys are there already.
void insert_missing(Node& map, std::size_t place, std::span<Node> sources) {
    std::unordered_set<std::string> keys;
    for (const Entry& entry : map.entries) keys.insert(entry.key.value);
    std::vector<Entry> missing;
    for (Node& source : sources) {
        for (Entry& entry : source.entries) {
            if (keys.insert(entry.key.value).second) missing.push_back(std::move(entry));
        }
    }
    map.entries.insert(map.entries.begin() + static_cast<std::ptrdiff_t>(place),
                       std::make_move_iterator(missing.begin()), std::make_move_iterator(missing.end()));
}

// What a copy of a node costs. A long text counts as several values, so that aliases cannot multiply it
// freely.
struct Extent {
    std::size_t values = 1;
    std::size_t depth = 0;

    explicit Extent(const Node& node) {
        values += node.text.value.size() / sizeof(Node);
        for (const Node& item : node.items) include(Extent(item));
        for (const Entry& entry : node.entries) {
            values += entry.key.value.size() / sizeof(Node);
            include(Extent(entry.value));
        }
    }
    void include(const Extent& child) {
        values += child.values;
        depth = std::max(depth, child.depth + 1);
    }
};

class DocumentBuilder {
public:
    DocumentBuilder(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics)
        : events_(file, diagnostics), diagnostics_(diagnostics), start_{file} {}

    std::optional<Node> read_stream() {
        Node root{.text = {{}, start_}};
        while (advance() && event_.type != YAML_STREAM_END_EVENT) {
            if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
            const Location marker = event_.text.where;
            if (!advance()) break;
            Node document = read_node(0);
            if (document.kind == Node::Kind::Null && !document.rejected) continue;
            if (root.kind != Node::Kind::Null && !stopped_) {
                stop(marker, "a second document starts here; a file holds only one");
            }
            root = std::move(document);
        }
        if (stopped_) return std::nullopt;
        return root;
    }

private:
    using KeyIndex = std::unordered_map<std::string, std::size_t>;

    bool advance() {
        if (stopped_) return false;
        std::optional<YamlEvent> next = events_.next();
        if (next) event_ = std::move(*next);
        stopped_ = !next;
        return !stopped_;
    }

    void stop(const Location& where, std::string message) {
        diagnostics_.error(where, std::move(message));
        stopped_ = true;
    }

    bool fits(std::size_t values, std::size_t depth, const Location& where) {
        values_ += values;
        if (stopped_) return false;
        if (depth > deepest_nesting) {
            stop(where, fmt::format("lists and maps nest more than {} deep", deepest_nesting));
        } else if (values_ > most_values) {
            stop(where, fmt::format("the file holds more than {} values, counting those that aliases repeat",
                                    most_values));
        }
        return !stopped_;
    }

    Node reject(const Location& where, std::string message) {
        diagnostics_.error(where, std::move(message));
        return rejected_at(where);
    }

    // Starts at the node's first event and ends at its last.
    Node read_node(std::size_t depth) {
        const Location where = event_.text.where;
        if (!fits(1, depth, where)) return {};
        if (event_.type == YAML_ALIAS_EVENT) return read_alias(depth);
        const std::string anchor = event_.anchor;
        const bool tagged = event_.tagged;
        Node node = event_.type == YAML_SCALAR_EVENT          ? read_scalar()
                    : event_.type == YAML_MAPPING_START_EVENT ? read_map(depth)
                                                              : read_list(depth);
        if (tagged) return reject(where, indicator_trap('!'));
        if (anchor.empty()) return node;
        if (node.kind == Node::Kind::Null && !node.rejected) node = reject(where, indicator_trap('&'));
        if (fits(Extent(node).values, depth, where)) anchors_.insert_or_assign(anchor, node);
        return node;
    }

    Node read_alias(std::size_t depth) {
        const Location& where = event_.text.where;
        const auto found = anchors_.find(event_.anchor);
        if (found == anchors_.end()) {
            return reject(where, fmt::format("YAML reads '*{0}' as an alias, but no '&{0}' ends above it",
                                             event_.anchor));
        }
        const Extent extent(found->second);
        return fits(extent.values, depth + extent.depth, where) ? found->second : Node{};
    }

    [[nodiscard]] bool is_in_split_type(const Location& where) const {
        return where.offset < split_type_end_;
    }

    Node read_scalar() {
        narrow_to_value(event_);
        Node node{.kind = Node::Kind::Scalar, .style = event_.style, .text = std::move(event_.text)};
        if (node.style != Node::Style::Plain || event_.tagged) return node;
        if (is_null(node.text.value)) node.kind = Node::Kind::Null;
        if (node.text.value.empty() || is_in_split_type(node.text.where)) return node;
        if (const std::optional<Location> type = find_split_type(node.text)) {
            split_type_end_ = type->offset + type->length;
            node.text = {std::string(written(*type)), *type};
            return node;
        }
        if (unclosed_.any()) {
            unclosed_.scan(node.text.value);
            return rejected_at(node.text.where);
        }
        // What follows has been nested wrongly, so its errors would mislead.
        stopped_ = stopped_ || check_false_space(node.text, diagnostics_);
        unclosed_ = check_cut_short(node.text, diagnostics_);
        return unclosed_.any() ? rejected_at(node.text.where) : node;
    }

    Node read_list(std::size_t depth) {
        Node list{.kind = Node::Kind::List, .style = event_.style, .text = {{}, event_.text.where}};
        while (advance() && event_.type != YAML_SEQUENCE_END_EVENT) {
            if (event_.type == YAML_SCALAR_EVENT && is_in_split_type(event_.text.where)) continue;
            list.items.push_back(read_node(depth + 1));
            if (list.style != Node::Style::Flow) unclosed_ = {};
        }
        unclosed_ = {};
        return list;
    }

    Node read_map(std::size_t depth) {
        Node map{.kind = Node::Kind::Map, .style = event_.style, .text = {{}, event_.text.where}};
        KeyIndex keys;
        bool is_split_code = false;
        while (advance() && event_.type != YAML_MAPPING_END_EVENT) {
            const bool is_piece_of_type = is_in_split_type(event_.text.where);
            Node key = read_node(depth + 1);
            if (!advance()) break;
            Node value = read_node(depth + 1);
            if (is_piece_of_type) continue;
            if (map.style != Node::Style::Flow) unclosed_ = {};
            is_split_code = key.rejected && map.entries.empty();
            if (is_name(key, value)) add_entry(map, {std::move(key.text), std::move(value)}, keys);
        }
        unclosed_ = {};
        if (is_split_code) return rejected_at(map.text.where);
        const auto merged = keys.find("<<");
        const bool is_bare =
            merged != keys.end() && written(map.entries[merged->second].key.where).ends_with('<');
        if (is_bare) merge(map, merged->second);
        return map;
    }

    bool is_name(const Node& key, const Node& value) {
        if (key.rejected || stopped_) return false;
        if (key.text.value.empty()) {
            diagnostics_.error(key.text.where, "expected a name as the key");
            return false;
        }
        if (check_wide_punctuation(key.text, diagnostics_)) return false;
        return value.kind != Node::Kind::Null || !check_decimal_comma(key.text, diagnostics_);
    }

    void add_entry(Node& map, Entry entry, KeyIndex& keys) {
        const auto [known, is_new] = keys.emplace(entry.key.value, map.entries.size());
        if (is_new) {
            if (map.entries.size() == most_keys_in_a_map)
                stop(entry.key.where, fmt::format("this map has more than {} keys", most_keys_in_a_map));
            map.entries.push_back(std::move(entry));
        } else if (!diagnostics_.full()) {
            Entry& first = map.entries[known->second];
            diagnostics_.error(entry.key.where,
                               fmt::format("duplicate key '{}'; the first is on line {}", entry.key.value,
                                           first.key.where.diagnose("").line));
            // What a second `vars` declares is kept, or each use of it would be one more error.
            if (first.value.kind == Node::Kind::Null) {
                first.value = std::move(entry.value);
            } else if (first.value.kind == Node::Kind::Map) {
                insert_missing(first.value, first.value.entries.size(), std::span(&entry.value, 1));
            }
        }
    }

    void merge(Node& map, std::size_t place) {
        Entry entry = std::move(map.entries[place]);
        map.entries.erase(map.entries.begin() + static_cast<std::ptrdiff_t>(place));
        const auto sources =
            entry.value.kind == Node::Kind::List ? std::span(entry.value.items) : std::span(&entry.value, 1);
        for (const Node& source : sources) {
            if (source.kind != Node::Kind::Map && !source.rejected) {
                diagnostics_.error(entry.key.where, "'<<' merges a map, or a list of maps");
            }
        }
        insert_missing(map, place, sources);
    }

    EventStream events_;
    Diagnostics& diagnostics_;
    Location start_;
    YamlEvent event_;
    std::unordered_map<std::string, Node> anchors_;
    Unclosed unclosed_;  ///< While this is open, scalars are the pieces of a value that YAML has split.
    std::uint32_t split_type_end_ = 0;  ///< Of the latest type that YAML has split at its commas.
    std::size_t values_ = 0;
    bool stopped_ = false;
};

}  // namespace

bool is_null(std::string_view plain) {
    return plain.empty() || plain == "~" || plain == "null" || plain == "Null" || plain == "NULL";
}

const Node* Node::find(std::string_view key) const {
    for (const Entry& entry : entries) {
        if (entry.key.value == key) return &entry.value;
    }
    return nullptr;
}

std::optional<Node> parse_document(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
    return DocumentBuilder(file, diagnostics).read_stream();
}

}  // namespace formic::formats
