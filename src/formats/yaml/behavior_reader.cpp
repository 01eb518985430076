#include "formats/yaml/behavior_reader.hpp"

#include <array>
#include <filesystem>
#include <limits>
#include <string_view>

#include <fmt/core.h>

#include "compiler/declarations.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/neural/declaration.hpp"
#include "formats/yaml/curves.hpp"
#include "formats/yaml/declarations.hpp"
#include "formats/yaml/keys.hpp"
#include "program/program_data.hpp"

namespace formic::formats {
namespace {

using model::State;

State read_state(Text name, const Node& body, const Node* name_node, Draft& draft);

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

// The compiler counts them too, but each takes a kilobyte until then.
bool admits_states(const Node& value, Draft& draft) {
    if (draft.states_read > runtime::max_states) return false;
    const std::size_t room = runtime::max_states - draft.states_read;
    draft.states_read += value.items.size() + value.entries.size();
    if (draft.states_read <= runtime::max_states) return true;
    const auto& first_too_many = value.items.empty() ? value.entries[room].key : value.items[room].text;
    draft.diagnostics.error(first_too_many.where,
                            fmt::format("a behaviour can have at most {} states", runtime::max_states));
    return false;
}

void read_children(const Node& value, State& parent, Draft& draft) {
    if (!admits_states(value, draft)) return;
    if (value.kind == Node::Kind::List) {
        for (const Node& item : value.items) read_listed_state(item, parent, draft);
        return;
    }
    for (const Entry& entry : read_section(value, "states, each as 'name:'", draft)) {
        parent.children.push_back(read_state(entry.key, entry.value, nullptr, draft));
    }
}

constexpr auto initial_keys = std::to_array<Key<State>>({
    {"to", read_state_names<&State::initial>},
    {"do", read_code<&State::initial_actions>},
});

void read_initial(const Node& value, State& state, Draft& draft) {
    if (value.kind != Node::Kind::Map) read_state_names<&State::initial>(value, state, draft);
    for (const Entry& entry : value.entries) {
        if (!read_key(entry, initial_keys, state, draft)) refuse_key(entry, "'initial'", draft, initial_keys);
    }
}

template <auto Member>
void read_history(const Node& value, State& state, Draft& draft) {
    const bool deep = value.text.value == "deep";
    if (!deep && value.text.value != "shallow") report_expected(value, "shallow or deep", draft.diagnostics);
    state.*Member = deep ? model::History::Deep : model::History::Shallow;
}

void read_final(const Node& value, State& state, Draft& draft) {
    if (value.text.value == "failure") {
        state.ending = model::Ending::Failure;
    } else if (const std::optional<bool> is_final = parse_bool(value.text.value)) {
        state.ending = *is_final ? model::Ending::Success : model::Ending::None;
    } else {
        report_expected(value, "true, false or failure", draft.diagnostics);
    }
}

void read_use(const Node& value, State& state, Draft& draft) {
    state.use = read_names(value, "the name of a file", draft.diagnostics);
}

void read_with(const Node& value, State& state, Draft& draft) {
    state.arguments = read_arguments(value, draft.diagnostics);
}

void read_defer(const Node& value, State& state, Draft& draft) {
    state.defer = read_names(value, "the name of an event", draft.diagnostics);
}

/// The keys of a state, which are also those of a behaviour's root.
constexpr auto state_keys = std::to_array<Key<State>>({
    {"enter", read_code<&State::enter>},
    {"update", read_code<&State::update>},
    {"exit", read_code<&State::exit>},
    {"suspend", read_code<&State::suspend>},
    {"resume", read_code<&State::resume>},
    {"transitions", read_transitions},
    {"on", read_event_table},
    {"states", read_children},
    {"tree", read_tree},
    {"initial", read_initial},
    {"parallel", read_flag<&State::parallel>},
    {"history", read_history<&State::history>},
    {"restores", read_history<&State::restores>},
    {"final", read_final},
    {"interruptible", read_flag<&State::interruptible>},
    {"defer", read_defer},
    {"recursive", read_flag<&State::recursive>},
    {"use", read_use},
    {"with", read_with},
});

/// At the root, these are the behaviour's.
constexpr auto inner_state_keys = std::to_array<Key<State>>({
    {"renamed_from", read_state_names<&State::renamed_from>},
});

// Or the hint would be 'final'.
bool refuse_finally(const Entry& entry, Draft& draft) {
    if (entry.key.value != "finally") return false;
    draft.diagnostics.error(entry.key.where, "'finally' belongs beside a node of a tree; a state has 'exit'");
    return true;
}

/// `name_node` is the entry's `name`, where states are a list.
State read_state(Text name, const Node& body, const Node* name_node, Draft& draft) {
    State state{.name = std::move(name)};
    for (const Entry& entry :
         read_entries(body, "a state's keys, such as 'enter' and 'transitions'", draft.diagnostics)) {
        if (&entry.value == name_node || read_key(entry, state_keys, state, draft) ||
            read_key(entry, inner_state_keys, state, draft) || refuse_finally(entry, draft))
            continue;
        refuse_key(entry, fmt::format("the state '{}'", state.name.value), draft, state_keys,
                   inner_state_keys);
    }
    if (body.kind != Node::Kind::Map) drop(body, draft);
    return state;
}

using model::Behavior;

constexpr std::uint64_t newest_format = 1;

void read_enums(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "enums, each as 'name: [value, value]'", draft))
        declare(entry, read_enum(entry, draft.diagnostics), behavior.enums, draft);
}

void read_extensions(const Node& value, Behavior& behavior, Draft& draft) {
    if (value.kind == Node::Kind::Scalar) {
        draft.diagnostics.error(value.text.where,
                                "'extend' holds states of a used file, each with what is added "
                                "to it; to build on a file, write 'use'");
    } else if (admits_states(value, draft)) {
        for (const Entry& entry : read_section(value, "states of a used file, each as 'path:'", draft))
            behavior.extensions.push_back(read_state(entry.key, entry.value, nullptr, draft));
    }
}

template <Role Section>
void read_variables(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "declarations, each as 'name: value'", draft)) {
        declare(entry, read_variable(entry, Section, behavior.enums, draft.diagnostics), behavior.variables,
                draft);
    }
}

void read_resources(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "resources, each as 'name: capacity'", draft))
        declare(entry, read_resource(entry, draft.diagnostics), behavior.variables, draft);
}

void read_host(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry :
         read_section(value, "host functions, each as 'name: {action: [types]}'", draft)) {
        declare(entry, read_host_function(entry, draft.diagnostics), behavior.host, draft);
    }
}

void read_fuzzy_systems(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry :
         read_section(value, "fuzzy systems, each as 'name: file.fll' or with its rules", draft))
        declare(entry, read_fuzzy_declaration(entry, draft.diagnostics), behavior.fuzzy, draft);
}

void read_networks(const Node& value, Behavior& behavior, Draft& draft) {
    const auto entries =
        read_section(value, "networks, each as 'name: file.weights' or with its layers", draft);
    // Reading one makes its weights.
    if (!compiler::check_count(entries, &Entry::key, compiler::max_networks, "networks", draft.diagnostics))
        return;
    for (const Entry& entry : entries)
        declare(entry, read_network_declaration(entry, draft.diagnostics), behavior.networks, draft);
}

void read_tuned(const Node& value, Behavior& behavior, Draft& draft) {
    behavior.tuned = read_text(value, "the name of a file from 'formic tune'", draft.diagnostics);
}

void read_events(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry :
         read_section(value, "events, each as 'name:' or 'name: {field: type}'", draft)) {
        model::Event& event = behavior.events.emplace_back(model::Event{.name = entry.key});
        for (const Entry& field :
             read_section(entry.value, "the event's fields, such as {damage: float}", draft)) {
            if (has_earlier_names(field)) {
                event.renamed_from = read_names(field.value, "an earlier name", draft.diagnostics);
            } else {
                declare(field, read_field(field, behavior.enums, draft.diagnostics), event.fields, draft);
            }
        }
    }
}

void read_stack_limit(const Node& value, Behavior& behavior, Draft& draft) {
    if (const auto limit = read_whole_number(value, 1, model::deepest_stack, draft.diagnostics))
        behavior.stack_limit = static_cast<std::uint32_t>(*limit);
}

void read_name(const Node& value, Behavior& behavior, Draft& draft) {
    if (auto name = read_text(value, "the name of the behaviour", draft.diagnostics))
        behavior.name = std::move(*name);
}

void read_earlier_names(const Node& value, Behavior& behavior, Draft& draft) {
    behavior.renamed_from = read_names(value, "an earlier name of the behaviour", draft.diagnostics);
}

template <auto Member>
void read_relative(const Node& value, Behavior& behavior, Draft& draft) {
    behavior.*Member = read_text(value, "the name of one behaviour", draft.diagnostics);
    if (!(behavior.*Member)) draft.dropped.insert(Member == &Behavior::members ? "members" : "leader");
}

void read_position(const Node& value, Behavior& behavior, Draft& draft) {
    behavior.position = read_text(value, "the name of an input or var", draft.diagnostics);
}

constexpr auto behavior_keys = std::to_array<Key<Behavior>>({
    {"behavior", read_name},
    {"renamed_from", read_earlier_names},
    {"format", [](const Node&, Behavior&, Draft&) { /* Read before all else. */ }},
    {"enums", [](const Node&, Behavior&, Draft&) { /* Read before the data. */ }},
    {"params", read_variables<Role::Param>},
    {"inputs", read_variables<Role::Input>},
    {"vars", read_variables<Role::Var>},
    {"globals", read_variables<Role::Global>},
    {"resources", read_resources},
    {"functions", read_functions},
    {"curves", read_curves},
    {"host", read_host},
    {"fuzzy", read_fuzzy_systems},
    {"networks", read_networks},
    {"tuned", read_tuned},
    {"events", read_events},
    {"trees", read_subtrees},
    {"extend", read_extensions},
    {"members", read_relative<&Behavior::members>},
    {"leader", read_relative<&Behavior::leader>},
    {"position", read_position},
    {"stack_limit", read_stack_limit},
    {"exact_mail", read_flag<&Behavior::exact_mail>},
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
    } else if (document.find("tuned_for") != nullptr) {
        diagnostics.error(
            document.text.where,
            "this file holds tuned values, not a behaviour; name it under a behaviour's 'tuned'");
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
    Behavior behavior;
    behavior.name = {std::filesystem::path(draft.file).stem().string(), start};
    behavior.root.name.where = start;
    if (const Node* enums = document.find("enums")) read_enums(*enums, behavior, draft);
    for (const Entry& entry : document.entries) {
        if (read_key(entry, behavior_keys, behavior, draft) ||
            read_key(entry, state_keys, behavior.root, draft) || refuse_finally(entry, draft))
            continue;
        refuse_key(entry, "a behaviour", draft, behavior_keys, state_keys);
    }
    if (draft.states_read <= runtime::max_states) draft.model = std::move(behavior);
}

}  // namespace formic::formats
