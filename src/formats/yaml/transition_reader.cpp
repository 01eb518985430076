#include "formats/yaml/keys.hpp"

namespace formic::formats {
namespace {

using model::Transition;

template <auto Member>
void read_formula(const Node& value, Transition& transition, Draft& draft) {
    transition.*Member = read_expression(value, draft.diagnostics);
}

void read_events(const Node& value, Transition& transition, Draft& draft) {
    transition.on = read_names(value, "the name of an event", draft.diagnostics);
    // A stand-in, or each use of `event` would be one more error.
    if (transition.on.empty()) transition.on.push_back({"*", value.text.where});
}

void read_push(const Node& value, Transition& transition, Draft& draft) {
    transition.push = read_text(value, "the name of a state", draft.diagnostics);
}

void read_id(const Node& value, Transition& transition, Draft& draft) {
    transition.id = read_text(value, "a name", draft.diagnostics);
}

template <auto Member>
void read_options(const Node& value, Transition& transition, Draft& draft) {
    constexpr std::string_view what = "states with a number for each, such as {patrol: 3, idle: 1}";
    if (one_or_many(value).empty()) report_expected(value, what, draft.diagnostics);
    for (const Node& item : one_or_many(value)) {
        if (item.entries.empty()) report_expected(item, what, draft.diagnostics);
        for (const Entry& entry : item.entries) {
            if (auto number = read_expression(entry.value, draft.diagnostics))
                (transition.*Member).push_back({entry.key, std::move(*number)});
        }
    }
}

constexpr auto transition_keys = std::to_array<Key<Transition>>({
    {"on", read_events},
    {"when", read_formula<&Transition::when>},
    {"after", read_formula<&Transition::after>},
    {"every", read_formula<&Transition::every>},
    {"immediate", read_flag<&Transition::immediate>},
    {"do", read_code<&Transition::actions>},
    {"once", read_flag<&Transition::once>},
    {"cooldown", read_formula<&Transition::cooldown>},
    {"force", read_flag<&Transition::force>},
    {"internal", read_flag<&Transition::internal>},
    {"recursive", read_flag<&Transition::recursive>},
    {"continue", read_flag<&Transition::passes_on>},
    {"to", read_state_names<&Transition::to>},
    {"push", read_push},
    {"pop", read_flag<&Transition::pop>},
    {"back", read_flag<&Transition::back>},
    {"random", read_options<&Transition::random>},
    {"best", read_options<&Transition::best>},
    {"inertia", read_formula<&Transition::inertia>},
    {"id", read_id},
});

/// `event` is the key of the row, in a table.
Transition read_transition(const Node& map, const Text* event, Draft& draft) {
    Transition transition{.where = map.text.where};
    if (event != nullptr) transition.on = {*event};
    const std::size_t errors = draft.diagnostics.count();
    for (const Entry& entry : map.entries) {
        if (event != nullptr && entry.key.value == "on") {
            draft.diagnostics.error(entry.key.where, "this row has its event already; remove this 'on'");
        } else if (!read_key(entry, transition_keys, transition, draft)) {
            refuse_key(entry, "a transition", draft, transition_keys);
        }
    }
    // What was lost may be the trigger or the scores. The compiler is to check the rest and not miss them.
    if (draft.diagnostics.count() > errors || has_rejected_part(map)) {
        if (!transition.when) transition.when = Text{"false", transition.where};
        if (transition.best.empty()) transition.inertia.reset();
    } else if (const Node* code = map.find("do");
               is_idle(transition) && (code == nullptr || code->kind != Node::Kind::List)) {
        draft.diagnostics.error(transition.where,
                                "this transition does nothing; give it 'do', or a target such as 'to'");
    }
    return transition;
}

void read_rows(const Entry& row, model::State& state, Draft& draft) {
    if (row.value.kind == Node::Kind::Scalar) {
        state.transitions.push_back({.where = row.key.where, .on = {row.key}, .to = {row.value.text}});
        return;
    }
    if (one_or_many(row.value).empty()) {
        report_expected(row.value, "a state to go to, or a transition such as {do: hp -= 1}",
                        draft.diagnostics);
    }
    for (const Node& item : one_or_many(row.value)) {
        if (item.kind != Node::Kind::Map) {
            report_expected(item, "a transition such as {when: hp < 10, to: flee} or {to: [walk, aim]}",
                            draft.diagnostics);
            return;
        }
        state.transitions.push_back(read_transition(item, &row.key, draft));
    }
}

}  // namespace

bool is_idle(const Transition& t) {
    return t.on.empty() && (t.when || t.after || t.every) && t.actions.empty() && t.to.empty() && !t.push &&
           !t.pop && !t.back && t.random.empty() && t.best.empty();
}

void read_transitions(const Node& value, model::State& state, Draft& draft) {
    for (const Node& item : one_or_many(value)) {
        if (item.kind == Node::Kind::Map) {
            state.transitions.push_back(read_transition(item, nullptr, draft));
        } else {
            report_expected(item, "a transition such as {when: hp < 10, to: flee}", draft.diagnostics);
        }
    }
}

void read_event_table(const Node& value, model::State& state, Draft& draft) {
    for (const Entry& row : read_entries(value, "a table of events, such as {hit: flee}", draft.diagnostics))
        read_rows(row, state, draft);
}

}  // namespace formic::formats
