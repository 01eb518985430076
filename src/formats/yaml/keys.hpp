// Reading a map by a table of its keys.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "formats/document.hpp"
#include "formats/draft.hpp"
#include "formats/reading.hpp"
#include "formats/yaml/statements.hpp"

namespace formic::formats {

/// A key that a `Target` may have, and how to read its value.
template <class Target>
struct Key {
    std::string_view name;
    void (*read)(const Node& value, Target& target, Draft& draft);
};

/// Notes whatever could be the name of something in a part of the file that is left out.
void drop(const Node& node, Draft& draft);

/// `read_entries`, which also drops anything but a map.
std::span<const Entry> read_section(const Node& value, std::string_view what, Draft& draft);

/// One name, or a list of at least one.
std::vector<Text> read_names(const Node& value, std::string_view what, Diagnostics& diagnostics);

/// The value of `with`.
std::vector<model::Argument> read_arguments(const Node& value, Diagnostics& diagnostics);

/// Keeps what was read from the entry, or else drops its name.
template <class Declaration>
void declare(const Entry& entry, std::optional<Declaration> declaration, std::vector<Declaration>& all,
             Draft& draft) {
    if (declaration) {
        all.push_back(std::move(*declaration));
    } else {
        draft.dropped.insert(entry.key.value);
    }
}

/// False if the table lacks the entry's key.
template <class Target, std::size_t Count>
bool read_key(const Entry& entry, const std::array<Key<Target>, Count>& keys, Target& target, Draft& draft) {
    const auto key =
        std::find_if(keys.begin(), keys.end(), [&](const auto& k) { return k.name == entry.key.value; });
    if (key != keys.end()) key->read(entry.value, target, draft);
    return key != keys.end();
}

template <class... Tables>
void refuse_key(const Entry& entry, std::string_view owner, Draft& draft, const Tables&... tables) {
    std::vector<std::string_view> known;
    const auto add_names = [&](const auto& keys) {
        for (const auto& key : keys) known.push_back(key.name);
    };
    (add_names(tables), ...);
    report_unknown_key(entry.key, known, owner, draft.diagnostics);
    draft.dropped.insert(entry.key.value);
    drop(entry.value, draft);
}

template <auto Member, class Target>
void read_code(const Node& value, Target& target, Draft& draft) {
    target.*Member = read_statements(value, draft.diagnostics);
}

template <auto Member, class Target>
void read_flag(const Node& value, Target& target, Draft& draft) {
    target.*Member = read_bool(value, draft.diagnostics).value_or(target.*Member);
}

template <auto Member, class Target>
void read_state_names(const Node& value, Target& target, Draft& draft) {
    target.*Member = read_names(value, "the name of a state", draft.diagnostics);
}

}  // namespace formic::formats
