#include "formats/behavior_reader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "formats/declarations.hpp"
#include "formats/reading.hpp"
#include "formats/statements.hpp"

namespace formic::formats {
namespace {

using model::Behavior;
using model::State;
using model::Transition;

constexpr std::uint64_t newest_format = 1;

/// A key that a `Target` may have, and how to read its value.
template <class Target>
struct Key {
    std::string_view name;
    void (*read)(const Node& value, Target& target, Draft& draft);
};

// Notes whatever could be the name of something in a part of the file that is left out.
void drop(const Node& node, Draft& draft) {
    if (node.kind == Node::Kind::Scalar) draft.dropped.insert(node.text.value);
    for (const Node& item : node.items) drop(item, draft);
    for (const Entry& entry : node.entries) {
        draft.dropped.insert(entry.key.value);
        if (entry.value.kind != Node::Kind::Scalar || entry.key.value == "name") drop(entry.value, draft);
    }
}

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
void read_state_name(const Node& value, Target& target, Draft& draft) {
    if (auto name = read_text(value, "the name of a state", draft.diagnostics))
        target.*Member = {std::move(*name)};
}

template <auto Member>
void read_expression(const Node& value, Transition& transition, Draft& draft) {
    if (!check_folded_comment(value, draft.diagnostics)) {
        transition.*Member = read_text(value, "an expression", draft.diagnostics);
    }
}

constexpr auto transition_keys = std::to_array<Key<Transition>>({
    {"when", read_expression<&Transition::when>},
    {"after", read_expression<&Transition::after>},
    {"do", read_code<&Transition::actions>},
    {"to", read_state_name<&Transition::to>},
});

Transition read_transition(const Node& map, Draft& draft) {
    Transition transition{.where = map.text.where};
    const std::size_t errors = draft.diagnostics.count();
    for (const Entry& entry : map.entries) {
        if (!read_key(entry, transition_keys, transition, draft))
            refuse_key(entry, "a transition", draft, transition_keys);
    }
    // The trigger may be what was lost. A stand-in lets the compiler check the rest and not miss it.
    const bool damaged = draft.diagnostics.count() > errors || has_rejected_part(map);
    if (damaged && !transition.when) transition.when = Text{"false", transition.where};
    return transition;
}

void read_transitions(const Node& value, State& state, Draft& draft) {
    for (const Node& item : one_or_many(value)) {
        if (item.kind == Node::Kind::Map) {
            state.transitions.push_back(read_transition(item, draft));
        } else {
            report_expected(item, "a transition such as {when: hp < 10, to: flee}", draft.diagnostics);
        }
    }
}

void read_children(const Node& value, State& parent, Draft& draft);

constexpr auto state_keys = std::to_array<Key<State>>({
    {"enter", read_code<&State::enter>},
    {"update", read_code<&State::update>},
    {"exit", read_code<&State::exit>},
    {"transitions", read_transitions},
    {"states", read_children},
    {"initial", read_state_name<&State::initial>},
});

/// `name_node` is the entry's `name`, where states are a list.
State read_state(Text name, const Node& body, const Node* name_node, Draft& draft) {
    State state{.name = std::move(name)};
    for (const Entry& entry :
         read_entries(body, "a state's keys, such as 'enter' and 'transitions'", draft.diagnostics)) {
        if (&entry.value == name_node || read_key(entry, state_keys, state, draft)) continue;
        refuse_key(entry, fmt::format("the state '{}'", state.name.value), draft, state_keys);
    }
    if (body.kind != Node::Kind::Map) drop(body, draft);
    return state;
}

void read_listed_state(const Node& item, State& parent, Draft& draft) {
    const Node* name = item.find("name");
    if (name == nullptr) {
        report_expected(item, "a state with a 'name', as 'states' is a list here", draft.diagnostics);
    } else if (auto text = read_text(*name, "the name of a state", draft.diagnostics)) {
        parent.children.push_back(read_state(std::move(*text), item, name, draft));
        return;
    }
    for (const Entry& entry : item.entries) drop(entry.value, draft);
    drop(item, draft);
}

std::span<const Entry> read_section(const Node& value, std::string_view what, Draft& draft) {
    if (value.kind != Node::Kind::Map) drop(value, draft);
    return read_entries(value, what, draft.diagnostics);
}

void read_children(const Node& value, State& parent, Draft& draft) {
    if (value.kind == Node::Kind::List) {
        for (const Node& item : value.items) read_listed_state(item, parent, draft);
        return;
    }
    for (const Entry& entry : read_section(value, "states, each as 'name:'", draft)) {
        parent.children.push_back(read_state(entry.key, entry.value, nullptr, draft));
    }
}

template <class Declaration>
void declare(const Entry& entry, std::optional<Declaration> declaration, std::vector<Declaration>& all,
             Draft& draft) {
    if (declaration) {
        all.push_back(std::move(*declaration));
    } else {
        draft.dropped.insert(entry.key.value);
    }
}

template <Role Section>
void read_variables(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "declarations, each as 'name: value'", draft)) {
        declare(entry, read_variable(entry, Section, draft.diagnostics), behavior.variables, draft);
    }
}

void read_host(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry :
         read_section(value, "host functions, each as 'name: {action: [types]}'", draft)) {
        declare(entry, read_host_function(entry, draft.diagnostics), behavior.host, draft);
    }
}

void read_name(const Node& value, Behavior& behavior, Draft& draft) {
    if (auto name = read_text(value, "the name of the behaviour", draft.diagnostics))
        behavior.name = std::move(*name);
}

constexpr auto behavior_keys = std::to_array<Key<Behavior>>({
    {"behavior", read_name},
    {"format", [](const Node&, Behavior&, Draft&) { /* Read before all else. */ }},
    {"params", read_variables<Role::Param>},
    {"inputs", read_variables<Role::Input>},
    {"vars", read_variables<Role::Var>},
    {"globals", read_variables<Role::Global>},
    {"host", read_host},
});

bool is_scenario(const Node& document) {
    const auto has = [&](std::string_view key) { return document.find(key) != nullptr; };
    return !has("behavior") && !has("states") && (has("scenario") || has("agents") || has("steps"));
}

// In these cases one message says all, and one for each key would hide it.
bool is_readable(const Node& document, Diagnostics& diagnostics) {
    if (document.kind == Node::Kind::Null && !document.rejected) {
        diagnostics.error(document.text.where, "the file is empty");
    } else if (document.kind != Node::Kind::Map) {
        report_expected(document, "a behaviour, with keys such as 'vars' and 'states'", diagnostics);
    } else if (is_scenario(document)) {
        diagnostics.error(document.text.where, "this file is a scenario, not a behaviour");
    } else if (const Node* format = document.find("format")) {
        const auto version =
            read_whole_number(*format, 1, std::numeric_limits<std::int32_t>::max(), diagnostics).value_or(1);
        if (version <= newest_format) return true;
        diagnostics.error(
            format->text.where,
            fmt::format("this file is in format {}, and needs a newer Formic; this one reads format {}",
                        version, newest_format));
    } else {
        return true;
    }
    return false;
}

}  // namespace

void read_behavior(const Node& document, Draft& draft) {
    if (!is_readable(document, draft.diagnostics)) return;
    const Location start{document.text.where.file, document.text.where.offset};
    Behavior behavior{.name = {std::filesystem::path(draft.file).stem().string(), start},
                      .root = {.name = {"", start}}};
    for (const Entry& entry : document.entries) {
        if (read_key(entry, behavior_keys, behavior, draft) ||
            read_key(entry, state_keys, behavior.root, draft))
            continue;
        refuse_key(entry, "a behaviour", draft, behavior_keys, state_keys);
    }
    draft.model = std::move(behavior);
}

}  // namespace formic::formats
