#include "tools/automaton_files/assembly.hpp"

#include <algorithm>
#include <unordered_map>

#include "automata/cubes.hpp"
#include "automata/table.hpp"
#include "base/diagnostics.hpp"
#include "base/number_text.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"

namespace formic::automaton_files {

bool is_epsilon(std::string_view input) {
    return is_among(input, " ε ϵ ɛ 𝜀 𝜖 λ Λ epsilon Epsilon EPSILON eps <eps> ");
}

std::size_t evident_bits(const Automaton& automaton) {
    if (automaton.kind != Kind::Mealy || automaton.inputs.empty()) return 0;
    const std::size_t bits = automaton.inputs.front().size();
    bool has_open_bit = false;
    for (const std::string& input : automaton.inputs) {
        if (input.size() != bits || !automata::is_cube(input)) return 0;
        has_open_bit = has_open_bit || input.find('-') != std::string::npos;
    }
    return has_open_bit && bits > 1 ? bits : 0;
}

void check_writable(const Automaton& automaton) {
    using automata::refuse;
    automata::Names names;
    bool has_initial = false;
    for (const State& state : automaton.states) {
        if (trim(state.name).empty()) refuse("a state has no name");
        if (names.find(state.name) != none) refuse("two states are called '{}'", state.name);
        if (automaton.kind == Kind::Moore && state.output == none)
            refuse("the state '{}' has no output", state.name);
        names.number(state.name);
        has_initial = has_initial || state.initial;
    }
    if (!has_initial) refuse("there is no initial state");
    for (const std::string& input : automaton.inputs) {
        if (input.empty() || (automata::is_acceptor(automaton) && is_epsilon(input)))
            refuse("the input '{}' would be read as no letter", input);
    }
    for (const Arc& arc : automaton.arcs) {
        if (automaton.kind == Kind::Mealy && arc.output == none)
            refuse("an arc of the state '{}' has no output", names[arc.from]);
    }
}

void Assembly::fail_with(std::size_t place, std::string message) const {
    throw error_at({file_, static_cast<std::uint32_t>(place)}, std::move(message));
}

void Assembly::add_doubt(std::size_t place, std::string message) {
    doubts_.push_back(Location{file_, static_cast<std::uint32_t>(place)}.diagnose(std::move(message)));
}

std::size_t Assembly::whole_number(std::string_view text, std::size_t place, std::size_t most) const {
    const auto number = number_from<std::size_t>(text);
    if (!number || *number > most) fail(place, "expected a whole number up to {}, not '{}'", most, text);
    return *number;
}

Index Assembly::state(const std::string& name) {
    const Index number = states_.number(name);
    if (number == automaton_.states.size()) automaton_.states.push_back({name});
    return number;
}

void Assembly::add_input(const std::string& name) {
    if (!automata::is_acceptor(automaton_) || !is_epsilon(name)) inputs_.number(name);
}

void Assembly::make_initial(Index state, std::size_t place) {
    if (std::exchange(automaton_.states[state].initial, true)) return;
    if (!initials_.empty() && !automata::is_acceptor(automaton_)) {
        fail(place, "'{}' is marked as initial, and so is '{}'; only an NFA may have several", states_[state],
             states_[initials_.front()]);
    }
    initials_.push_back(state);
}

void Assembly::add_arc(Index from, const std::string& input, Index to, const std::string& output,
                       std::size_t place) {
    if (automaton_.arcs.size() == most_arcs) fail(place, "the file has more than {} arcs", most_arcs);
    const bool reads_nothing = automata::is_acceptor(automaton_) && is_epsilon(input);
    automaton_.arcs.push_back({from, reads_nothing ? none : inputs_.number(input), to,
                               kind() == Kind::Mealy ? outputs_.number(output) : none});
    arc_places_.push_back(place);
}

bool Assembly::has_a_choice() const {
    std::unordered_map<std::uint64_t, Index> targets;
    return initials_.size() > 1 || std::ranges::any_of(automaton_.arcs, [&](const Arc& arc) {
               return arc.input == none ||
                      targets.emplace(std::uint64_t{arc.from} << 32U | arc.input, arc.to).first->second !=
                          arc.to;
           });
}

Automaton Assembly::finish(const automata::Budget& budget) && {
    if (automaton_.states.empty()) fail(0, "the file has no states");
    if (initials_.empty()) make_initial(0, 0);
    if (kind() == Kind::Dfa && has_a_choice()) set_kind(Kind::Nfa);
    automaton_.inputs = inputs_.all();
    automaton_.outputs = outputs_.all();
    automaton_.input_bits = static_cast<std::uint32_t>(input_bits_.value_or(evident_bits(automaton_)));
    std::size_t checked = 0;
    try {
        for (; automaton_.input_bits > 0 && checked < automaton_.arcs.size(); ++checked) {
            if (kind() != Kind::Mealy) automata::refuse("only a Mealy machine can have input bits");
            automata::require_cube(inputs_[automaton_.arcs[checked].input], automaton_.input_bits);
        }
        checked = none;
        const automata::Table table(automaton_, nullptr, budget);
    } catch (const automata::Refusal& refusal) {
        const std::size_t arc = std::min<std::size_t>(checked, refusal.arc);
        if (arc == none) throw error_in(file_->name(), refusal.text);
        fail_with(arc_places_[arc], refusal.text);
    }
    return std::move(automaton_);
}

}  // namespace formic::automaton_files
