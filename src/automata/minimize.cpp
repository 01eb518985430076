#include "automata/partitions.hpp"

namespace formic::automata {
namespace {

// Finds all of the result but its automaton.
Minimized merge_states(const Automaton& automaton, const Budget& budget) {
    Table table(automaton, nullptr, budget);
    table.require_deterministic();
    if (const std::optional<std::string> gap = table.gap())
        refuse("the machine is incompletely specified, so it has no single minimal form: {}", *gap);
    const Index initial = table.initial_of_a();
    const Classes classes = equivalence_classes(table);

    std::vector<bool> reachable(table.size());
    std::vector<Index> queue{initial};
    reachable[initial] = true;
    bool lacks_an_arc = false;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        if (next + 8 < queue.size()) __builtin_prefetch(table.edges(queue[next + 8]).data());
        lacks_an_arc = lacks_an_arc || table.edges(queue[next]).size() < table.letters().size();
        for (const Edge& edge : table.edges(queue[next])) {
            if (!reachable[edge.to]) queue.push_back(edge.to);
            reachable[edge.to] = true;
        }
    }

    // A DFA that rejects by leaving arcs out needs no state for that, unless it rejects everything.
    const Index dead = classes.of[table.sink()];
    const Index dropped = lacks_an_arc && classes.of[initial] != dead ? dead : none;
    Minimized result{{}, std::vector<Index>(automaton.states.size(), none), queue.size()};
    std::vector<Index> numbers(classes.count, none);
    Index count = 0;
    for (Index state = 0; state < table.sink(); ++state) {
        if (!reachable[state] || classes.of[state] == dropped) continue;
        Index& number = numbers[classes.of[state]];
        if (number == none) number = count++;
        result.new_states[state] = number;
    }
    return result;
}

// The first member of each class stands for it, with its arcs as they were written.
Automaton quotient(const Automaton& automaton, const std::vector<Index>& new_states) {
    Automaton merged{automaton.kind, {}, automaton.inputs, automaton.outputs, {}, automaton.input_bits};
    merged.states.reserve(automaton.states.size());
    merged.arcs.reserve(automaton.arcs.size());
    std::vector<bool> stands(automaton.states.size());
    for (Index state = 0; state < automaton.states.size(); ++state) {
        stands[state] = new_states[state] == merged.states.size();
        if (stands[state]) merged.states.push_back(automaton.states[state]);
        if (automaton.states[state].initial) merged.states[new_states[state]].initial = true;
    }
    for (const Arc& arc : automaton.arcs) {
        if (!stands[arc.from]) continue;
        const Index to = arc.to == none ? none : new_states[arc.to];
        if (to != none || arc.to == none)
            merged.arcs.push_back({new_states[arc.from], arc.input, to, arc.output});
    }
    return merged;
}

}  // namespace

Result<Minimized> minimize(const Automaton& automaton, const Budget& budget) {
    return guarded([&] {
        Minimized result = merge_states(automaton, budget);
        result.automaton = quotient(automaton, result.new_states);
        return result;
    });
}

}  // namespace formic::automata
