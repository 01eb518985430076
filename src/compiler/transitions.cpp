#include "compiler/transitions.hpp"

#include <utility>

#include "compiler/statements.hpp"

namespace formic::compiler {
namespace {

using runtime::no_state;
using runtime::root_state;

// A trace shows a cause on one line, however it was broken in the file.
void append_trigger(std::string& cause, std::string_view key, const Text& code) {
    cause += cause.empty() ? "" : " ";
    cause += key;
    bool gap = true;
    for (const char c : code.value) {
        const bool blank = c == ' ' || c == '\t' || c == '\r' || c == '\n';
        if (!blank && gap) cause += ' ';
        if (!blank) cause += c;
        gap = blank;
    }
}

StateIndex one_state(const std::vector<Text>& names, StateTable::Found found, Unit& unit) {
    if (names.size() > 1) unit.diagnostics.error(names[1].where, "only one state can be named here");
    if (found.state == no_state) unit.diagnostics.error(names[0].where, std::move(found.problem));
    return found.state;
}

StateIndex domain_of(StateIndex source, StateIndex target, const runtime::ProgramData& program) {
    StateIndex domain = source;
    while (domain != root_state &&
           (domain == source || domain == target || !program.contains(domain, target))) {
        domain = program.states[domain].parent;
    }
    return domain;
}

}  // namespace

runtime::Transition compile_transition(const model::Transition& transition, StateIndex source, Unit& unit) {
    runtime::Transition compiled{.source = source, .where = transition.where};
    if (transition.after) {
        compiled.timer = {unit.take_clock(),
                          compile_value(*transition.after, Type::Float, "'after'", source, unit)};
        append_trigger(compiled.cause, "after", *transition.after);
    }
    if (transition.when) {
        compiled.guard = compile_value(*transition.when, Type::Bool, "'when'", source, unit);
        append_trigger(compiled.cause, "when", *transition.when);
    }
    if (compiled.cause.empty())
        unit.diagnostics.error(transition.where, "a transition needs 'when' or 'after'");
    compiled.actions = compile_statements(transition.actions, source, unit);
    if (transition.to.empty()) return compiled;

    const StateIndex target =
        one_state(transition.to, unit.states.find(transition.to[0].value, source), unit);
    if (target == no_state) return compiled;
    compiled.domain = domain_of(source, target, unit.program);
    compiled.entry = unit.states.descent(compiled.domain, target);
    return compiled;
}

std::vector<StateIndex> initial_states(StateIndex state, Unit& unit) {
    const model::State& source = unit.states.source(state);
    StateIndex initial = source.children.empty() ? no_state : static_cast<StateIndex>(state + 1);
    if (!source.initial.empty()) {
        initial = one_state(source.initial, unit.states.find_inside(source.initial[0].value, state), unit);
    }
    return initial == no_state ? std::vector<StateIndex>() : unit.states.descent(state, initial);
}

}  // namespace formic::compiler
