#include "formats/yaml/behavior_reader.hpp"

#include <array>
#include <filesystem>
#include <limits>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "compiler/declarations.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/neural/declaration.hpp"
#include "formats/yaml/declarations.hpp"
#include "formats/yaml/keys.hpp"
#include "formats/yaml/state_reader.hpp"
#include "formats/yaml/tree_reader.hpp"

namespace formic::formats {
namespace {

using model::Behavior;

constexpr std::uint64_t newest_format = 1;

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

model::Event read_event(const Entry& entry, Draft& draft) {
    model::Event event{.name = entry.key};
    for (const Entry& field :
         read_section(entry.value, "the event's fields, such as {damage: float}", draft)) {
        declare(field, read_field(field, Role::Var, draft.diagnostics), event.fields, draft);
    }
    return event;
}

void read_events(const Node& value, Behavior& behavior, Draft& draft) {
    for (const Entry& entry :
         read_section(value, "events, each as 'name:' or 'name: {field: type}'", draft)) {
        behavior.events.push_back(read_event(entry, draft));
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
    {"format", [](const Node&, Behavior&, Draft&) { /* Read before all else. */ }},
    {"params", read_variables<Role::Param>},
    {"inputs", read_variables<Role::Input>},
    {"vars", read_variables<Role::Var>},
    {"globals", read_variables<Role::Global>},
    {"host", read_host},
    {"fuzzy", read_fuzzy_systems},
    {"networks", read_networks},
    {"tuned", read_tuned},
    {"events", read_events},
    {"trees", read_subtrees},
    {"members", read_relative<&Behavior::members>},
    {"leader", read_relative<&Behavior::leader>},
    {"position", read_position},
    {"stack_limit", read_stack_limit},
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
    for (const Entry& entry : document.entries) {
        if (read_key(entry, behavior_keys, behavior, draft) ||
            read_key(entry, state_keys, behavior.root, draft))
            continue;
        refuse_key(entry, "a behaviour", draft, behavior_keys, state_keys);
    }
    if (draft.states_read <= runtime::max_states) draft.model = std::move(behavior);
}

}  // namespace formic::formats
