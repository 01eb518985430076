#include "formats/yaml/keys.hpp"

namespace formic::formats {

void drop(const Node& node, Draft& draft) {
    if (node.kind == Node::Kind::Scalar) draft.dropped.insert(node.text.value);
    for (const Node& item : node.items) drop(item, draft);
    for (const Entry& entry : node.entries) {
        draft.dropped.insert(entry.key.value);
        if (entry.value.kind != Node::Kind::Scalar || entry.key.value == "name") drop(entry.value, draft);
    }
}

std::span<const Entry> read_section(const Node& value, std::string_view what, Draft& draft) {
    if (value.kind != Node::Kind::Map) drop(value, draft);
    return read_entries(value, what, draft.diagnostics);
}

std::vector<Text> read_names(const Node& value, std::string_view what, Diagnostics& diagnostics) {
    std::vector<Text> names;
    if (one_or_many(value).empty()) report_expected(value, what, diagnostics);
    for (const Node& item : one_or_many(value)) {
        if (auto name = read_text(item, what, diagnostics)) names.push_back(std::move(*name));
    }
    return names;
}

std::vector<model::Argument> read_arguments(const Node& value, Diagnostics& diagnostics) {
    std::vector<model::Argument> arguments;
    for (const Entry& entry : read_entries(value, "arguments, such as {range: 2}", diagnostics)) {
        if (auto expression = read_expression(entry.value, diagnostics))
            arguments.push_back({entry.key, std::move(*expression)});
    }
    return arguments;
}

}  // namespace formic::formats
