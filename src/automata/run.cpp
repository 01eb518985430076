#include "automata/subsets.hpp"

namespace formic::automata {
namespace {

std::vector<Step> run_acceptor(Table& table, const Word& word) {
    Subsets subsets(table);
    std::vector<Step> steps{{subsets.start(), {}}};
    for (const std::string& input : word)
        steps.push_back({subsets.after(steps.back().states, table.guard_of(input)), {}});
    for (Step& step : steps) step.output = table.output_name(subsets.accepts(step.states) ? 1 : 0);
    return steps;
}

const Edge* edge_taken(Table& table, Index state, const std::string& input) {
    const Index guard = table.guard_of(input);
    if (table.sets() == nullptr) {
        const std::span<const Edge> edges = table.edges_on(state, guard);
        return edges.empty() ? nullptr : edges.data();
    }
    for (const Edge& edge : table.edges(state)) {
        if (table.sets()->meet(edge.guard, guard) != guard) continue;
        return edge.to == table.sink() && edge.output == none ? nullptr : &edge;
    }
    refuse("the state '{}' does not do the same for all of '{}'; give more of its bits",
           table.state(state).name, input);
}

std::vector<Step> run_machine(Table& table, const Word& word) {
    Index state = table.initial_of_a();
    std::vector<Step> steps{
        {{state}, table.states_have_outputs() ? table.output_name(table.own_outputs()[state]) : ""}};
    for (const std::string& input : word) {
        if (state == table.sink())
            refuse("the machine is incompletely specified: it has no next state after input {}",
                   steps.size() - 1);
        const Edge* edge = edge_taken(table, state, input);
        if (edge == nullptr) {
            refuse(
                "the machine is incompletely specified: the state '{}' has no arc on '{}', which is input {}",
                table.state(state).name, input, steps.size());
        }
        state = edge->to;
        steps.push_back(
            {{}, table.output_name(table.states_have_outputs() ? table.own_outputs()[state] : edge->output)});
        if (state != table.sink()) steps.back().states.push_back(state);
    }
    return steps;
}

}  // namespace

Result<std::vector<Step>> run(const Automaton& automaton, const Word& word, const Budget& budget) {
    return guarded([&] {
        Table table(automaton, nullptr, budget);
        return is_acceptor(automaton) ? run_acceptor(table, word) : run_machine(table, word);
    });
}

}  // namespace formic::automata
