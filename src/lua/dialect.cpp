#include "lua/dialect.hpp"

#include <array>

#include <fmt/core.h>

namespace formic::lua {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> aliases{
    {{"run", "do"}, {"repeat_", "repeat"}, {"for_", "for"}}};

// For a transition or a node of a tree, or a list of them.
void respell(formats::Node& node, Diagnostics& diagnostics) {
    for (formats::Node& item : node.items) respell(item, diagnostics);
    for (auto& [key, value] : node.entries) {
        for (const auto& [alias, keyword] : aliases) {
            if (key.value != alias) continue;
            if (node.find(keyword) != nullptr)
                diagnostics.error(key.where,
                                  fmt::format("'{}' means '{}', which is given already", alias, keyword));
            key.value = keyword;
        }
    }
}

void respell_tree(formats::Node& node, Diagnostics& diagnostics) {
    if (node.kind == formats::Node::Kind::Map) respell(node, diagnostics);
    for (formats::Node& item : node.items) respell_tree(item, diagnostics);
    for (auto& [key, value] : node.entries) {
        if (key.value != "with" && key.value != "params") respell_tree(value, diagnostics);
    }
}

bool says_where_to_start(const formats::Node& state) {
    const formats::Node* const parallel = state.find("parallel");
    return state.find("initial") != nullptr || state.find("tree") != nullptr ||
           state.find("use") != nullptr || (parallel != nullptr && parallel->text.value == "true");
}

}  // namespace

void translate_dialect(formats::Node& behavior, Diagnostics& diagnostics) {
    for (auto& [key, value] : behavior.entries) {
        if (key.value == "initial" || key.value == "transitions") respell(value, diagnostics);
        if (key.value == "tree") respell_tree(value, diagnostics);
        for (formats::Entry& inner : value.entries) {
            if (key.value == "on") respell(inner.value, diagnostics);
            if (key.value == "trees") respell_tree(inner.value, diagnostics);
            if (key.value == "states") translate_dialect(inner.value, diagnostics);
        }
        if (key.value != "states") continue;
        for (formats::Node& state : value.items) translate_dialect(state, diagnostics);
        if (value.entries.size() > 1 && !says_where_to_start(behavior))
            diagnostics.error(
                key.where, fmt::format("a Lua table has no first key; beside 'states', add initial = \"{}\"",
                                       value.entries[0].key.value));
    }
}

}  // namespace formic::lua
