#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "automata/table.hpp"

namespace formic::automata {

/// Steps an acceptor from one set of states to the next. The sets are in order.
class Subsets {
public:
    explicit Subsets(Table& table) : table_(table), included_(table.size()) {}

    std::vector<Index> start() {
        for (Index state = table_.initial_of_a(); state < table_.sink(); ++state) {
            if (table_.is_initial(state)) include(state);
        }
        return closed();
    }

    std::vector<Index> after(std::span<const Index> states, Index letter) {
        table_.meter.spend(1);
        for (const Index state : states) follow(state, letter);
        return closed();
    }

    [[nodiscard]] bool accepts(std::span<const Index> states) const {
        return std::any_of(states.begin(), states.end(),
                           [&](Index state) { return table_.state(state).accepting; });
    }

private:
    void include(Index state) {
        if (!included_[state]) found_.push_back(state);
        included_[state] = true;
    }

    void follow(Index state, Index letter) {
        const std::span<const Edge> edges = table_.edges_on(state, letter);
        table_.meter.spend(1 + edges.size());
        for (const Edge& edge : edges) include(edge.to);
    }

    // With all that arcs without a letter lead to.
    std::vector<Index> closed() {
        for (std::size_t next = 0; next < found_.size();) follow(found_[next++], none);
        for (const Index state : found_) included_[state] = false;
        std::sort(found_.begin(), found_.end());
        std::vector<Index> states = found_;
        found_.clear();
        return states;
    }

    Table& table_;
    std::vector<bool> included_;
    std::vector<Index> found_;
};

/// An automaton itself, or the DFA of an NFA.
class Deterministic {
public:
    Deterministic(const Automaton& automaton, const Budget& budget);

    const Automaton& operator*() const { return dfa_ ? *dfa_ : given_; }

private:
    const Automaton& given_;
    std::optional<Automaton> dfa_;
};

}  // namespace formic::automata
