// Reading a map by a table of its keys, and the readers of values that those tables share.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "formats/document.hpp"
#include "formats/draft.hpp"
#include "formats/reading.hpp"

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

/// One piece of code, or a list of them. Reports what YAML has made of code that it took for something else.
model::Statements read_statements(const Node& node, Diagnostics& diagnostics);

std::optional<Text> read_expression(const Node& node, Diagnostics& diagnostics);
/// The same where a function of a script cannot stand.
std::optional<Text> read_written_expression(const Node& node, std::string_view what,
                                            Diagnostics& diagnostics);

/// The value of `with`.
std::vector<model::Argument> read_arguments(const Node& value, Diagnostics& diagnostics);

/// The values of the keys `transitions` and `on`. Both add to the state's transitions.
void read_transitions(const Node& value, model::State& state, Draft& draft);
void read_event_table(const Node& value, model::State& state, Draft& draft);

/// Whether it waits for a condition or a time, and then has nothing to do. A file must say so by `do: []`.
bool is_idle(const model::Transition& transition);

/// The values of the keys `tree` and `trees`. A malformed node gets a stand-in, so that the rest is checked.
void read_tree(const Node& value, model::State& state, Draft& draft);
void read_subtrees(const Node& value, model::Behavior& behavior, Draft& draft);

/// The value of the key `functions`.
void read_functions(const Node& value, model::Behavior& behavior, Draft& draft);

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
