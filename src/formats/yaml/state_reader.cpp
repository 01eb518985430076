#include "formats/yaml/state_reader.hpp"

#include <fmt/core.h>

#include "formats/yaml/transition_reader.hpp"
#include "formats/yaml/tree_reader.hpp"
#include "program/program_data.hpp"

namespace formic::formats {
namespace {

using model::State;

/// What the root cannot have.
constexpr auto inner_state_keys = std::to_array<Key<State>>({
    {"renamed_from", read_state_names<&State::renamed_from>},
});

/// `name_node` is the entry's `name`, where states are a list.
State read_state(Text name, const Node& body, const Node* name_node, Draft& draft) {
    State state{.name = std::move(name)};
    for (const Entry& entry :
         read_entries(body, "a state's keys, such as 'enter' and 'transitions'", draft.diagnostics)) {
        if (&entry.value == name_node || read_key(entry, state_keys, state, draft) ||
            read_key(entry, inner_state_keys, state, draft))
            continue;
        refuse_key(entry, fmt::format("the state '{}'", state.name.value), draft, state_keys,
                   inner_state_keys);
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
    state.use = read_text(value, "the name of a file", draft.diagnostics);
}

void read_with(const Node& value, State& state, Draft& draft) {
    state.arguments = read_arguments(value, draft.diagnostics);
}

}  // namespace

constexpr decltype(state_keys) state_keys = std::to_array<Key<State>>({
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
    {"recursive", read_flag<&State::recursive>},
    {"use", read_use},
    {"with", read_with},
});

}  // namespace formic::formats
