#include "automata/sequences.hpp"
#include "automata/subsets.hpp"

namespace formic::automata {
namespace {

constexpr std::size_t longest_subset_name = 200;

// A set whose name would be long, or could be that of another set, goes by its number.
std::string subset_name(const Table& table, std::span<const Index> states, Index number) {
    std::string members;
    for (const Index state : states) {
        const std::string& name = table.state(state).name;
        members += members.empty() ? name : ',' + name;
        if (name.empty() || name.find(',') != std::string::npos || members.size() > longest_subset_name)
            return fmt::format("d{}", number);
    }
    return '{' + members + '}';
}

Automaton dfa_of(const Automaton& nfa, const Budget& budget) {
    Table table(nfa, nullptr, budget);
    Subsets subsets(table);
    Sequences sets;
    sets.number(subsets.start());
    Automaton dfa{Kind::Dfa, {}, table.letters().all()};
    for (Index from = 0; from < sets.size(); ++from) {
        table.meter.hold(sets.size(), "states");
        table.meter.spend(4 * dfa.inputs.size());
        dfa.states.push_back(
            {subset_name(table, sets[from], from), none, from == 0, subsets.accepts(sets[from])});
        for (Index letter = 0; letter < dfa.inputs.size(); ++letter)
            dfa.arcs.push_back({from, letter, sets.number(subsets.after(sets[from], letter))});
    }
    return dfa;
}

}  // namespace

Deterministic::Deterministic(const Automaton& automaton, const Budget& budget) : given_(automaton) {
    if (automaton.kind == Kind::Nfa) dfa_ = dfa_of(automaton, budget);
}

Result<Automaton> determinize(const Automaton& automaton, const Budget& budget) {
    return guarded([&] {
        if (automaton.kind == Kind::Nfa) return dfa_of(automaton, budget);
        const Table checked(automaton, nullptr, budget);
        return automaton;
    });
}

}  // namespace formic::automata
