// The checked form of one or two automata, on which all the algorithms work.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/automata.hpp>

#include "automata/input_sets.hpp"
#include "automata/names.hpp"
#include "automata/refusal.hpp"

namespace formic::automata {

inline bool is_acceptor(const Automaton& automaton) {
    return automaton.kind == Kind::Dfa || automaton.kind == Kind::Nfa;
}

struct Edge {
    Index guard;  ///< A letter, or with cubes a set of input vectors.
    Index to;
    Index output;

    auto operator<=>(const Edge&) const = default;
};

/// The edges of each state.
struct Adjacency {
    std::vector<Index> starts;
    std::vector<Edge> edges;

    std::span<const Edge> operator[](Index state) const {
        return {edges.data() + starts[state], edges.data() + starts[state + 1]};
    }
};

/// The states are those of `a`, those of `b`, and a sink to which everything leads that is not specified.
/// A state's edges are in order, and do not overlap except in an NFA. With letters, edges that only lead to
/// the sink are left out. With cubes, a state has one edge for each target and output, and they cover all
/// inputs.
class Table {
public:
    Table(const Automaton& a, const Automaton* b, const Budget& budget);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    [[nodiscard]] Index sink() const { return static_cast<Index>(own_outputs_.size() - 1); }
    /// With the sink.
    [[nodiscard]] Index size() const { return sink() + 1; }
    [[nodiscard]] Index first_of_b() const { return static_cast<Index>(a_.states.size()); }
    [[nodiscard]] const State& state(Index index) const {
        return index < first_of_b() ? a_.states[index] : b_->states[index - first_of_b()];
    }
    [[nodiscard]] bool is_initial(Index index) const { return index != sink() && state(index).initial; }
    /// These refuse an automaton that has none.
    [[nodiscard]] Index initial_of_a() const { return initial_from(0, first_of_b()); }
    [[nodiscard]] Index initial_of_b() const { return initial_from(first_of_b(), sink()); }

    /// False if one is a Mealy machine. A Moore machine beside it has its outputs on the edges then.
    [[nodiscard]] bool states_have_outputs() const { return states_have_outputs_; }
    /// All are 0 if states have none.
    [[nodiscard]] const std::vector<Index>& own_outputs() const { return own_outputs_; }
    [[nodiscard]] std::string output_name(Index output) const;
    [[nodiscard]] std::span<const Edge> edges(Index state) const { return forward_[state]; }
    [[nodiscard]] std::span<const Edge> edges_on(Index index, Index guard) const;
    [[nodiscard]] std::size_t edge_count() const { return forward_.edges.size(); }
    /// Each edge turned round.
    [[nodiscard]] Adjacency reversed() const;

    /// Null unless the inputs are cubes.
    [[nodiscard]] InputSets* sets() { return sets_ ? &*sets_ : nullptr; }
    [[nodiscard]] const Names& letters() const { return letters_; }
    /// Refuses what is not an input.
    Index guard_of(const std::string& input);
    /// How many letters or input vectors there are, in all and in one guard.
    Natural breadth() { return sets_ ? sets_->count(InputSets::everything) : Natural(letters_.size()); }
    Natural weight(Index guard) { return sets_ ? sets_->count(guard) : Natural(1); }
    std::string spell(Index guard) { return sets_ ? sets_->spell(guard) : letters_[guard]; }

    /// Calls `visit(guard, edge of p, edge of q)` for all that the two can do on the same input, except for
    /// letters that neither has an edge for.
    template <class Visit>
    void for_each_move(Index p, Index q, const Visit& visit);

    void require_deterministic() const;
    /// A DFA counts as an NFA.
    void require_same_kind() const;
    /// An acceptor rejects the letters that it does not know, so it passes.
    void require_same_inputs() const;
    /// What is left unspecified, if anything. An acceptor rejects where it has no arc.
    [[nodiscard]] std::optional<std::string> gap() const;

    Meter meter;

private:
    [[nodiscard]] Index initial_from(Index first, Index end) const;
    void choose_inputs();
    void add(const Automaton& automaton, Index first);
    Index output_number(const std::string& name);
    /// These take all of a state's arcs, as edges with their arcs' numbers.
    void add_letter_edges(Index state, std::vector<std::pair<Edge, Index>>& arcs, bool may_choose);
    void add_cube_edges(Index state, const std::vector<std::pair<Edge, Index>>& arcs);
    std::optional<Edge> reconciled(const Edge& earlier, const Edge& later);
    [[noreturn]] void refuse_conflict(Index index, const std::string& input, Index arc) const;
    [[nodiscard]] std::optional<std::string> gap_in(Index index) const;

    const Automaton& a_;
    const Automaton* b_;
    bool states_have_outputs_ = true;
    Names letters_;
    Names outputs_;
    std::optional<InputSets> sets_;
    Index bits_ = 0;
    std::vector<Index> own_outputs_;
    Adjacency forward_;
};

template <class Visit>
void Table::for_each_move(Index p, Index q, const Visit& visit) {
    const std::span<const Edge> xs = edges(p);
    const std::span<const Edge> ys = edges(q);
    if (sets_) {
        meter.spend(xs.size() * ys.size());
        for (const Edge& x : xs) {
            for (const Edge& y : ys) {
                if (const Index both = sets_->meet(x.guard, y.guard); both != InputSets::nothing)
                    visit(both, x, y);
            }
        }
        return;
    }
    const Edge missing{none, sink(), none};
    for (std::size_t i = 0, j = 0; i < xs.size() || j < ys.size();) {
        const Edge& x = i < xs.size() ? xs[i] : missing;
        const Edge& y = j < ys.size() ? ys[j] : missing;
        const Index letter = x.guard < y.guard ? x.guard : y.guard;
        visit(letter, x.guard == letter ? xs[i++] : missing, y.guard == letter ? ys[j++] : missing);
    }
}

}  // namespace formic::automata
