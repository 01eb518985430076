// Arcs force the counterparts of all that a deterministic machine can reach. The rest is found by
// backtracking.
#include <algorithm>
#include <unordered_map>

#include "automata/sequences.hpp"
#include "automata/table.hpp"

namespace formic::automata {
namespace {

class Matcher {
public:
    explicit Matcher(Table& table)
        : table_(table), incoming_(table.reversed()), partner_(table.size(), none) {
        partner_[table.sink()] = table.sink();
    }

    std::optional<std::vector<Index>> search() {
        const Index count = table_.first_of_b();
        if (2 * count != table_.sink() || !sort_by_looks()) return std::nullopt;
        plan();
        for (std::size_t depth = 0; depth < count;) {
            if (advance(choices_[depth])) {
                ++depth;
            } else if (depth-- == 0) {
                return std::nullopt;
            }
        }
        partner_.resize(count);
        for (Index& state : partner_) state -= count;
        return std::move(partner_);
    }

private:
    struct Choice {
        Index state;
        Index neighbour = none;  ///< Chosen earlier.
        Index guard = none;      ///< Of the edge from the neighbour.
        bool forward = false;    ///< Otherwise the edge goes to the neighbour.
        std::size_t tried = 0;
    };
    /// The states of `b` with one look.
    struct Lookalikes {
        std::vector<Index> states;
        std::size_t in_a = 0;
        std::size_t taken = 0;
    };

    // A look is a hash of a state's surroundings. False if the two machines differ in their looks.
    bool sort_by_looks() {
        constexpr Index farthest = 12;
        for (Index state = 0; state < table_.size(); ++state)
            looks_.push_back(mixed(table_.own_outputs()[state], table_.is_initial(state) ? none : 0));
        for (Index round = 0; round < std::min(farthest, table_.first_of_b()); ++round) {
            const auto sum = [&](std::span<const Edge> edges) {
                std::uint64_t hash = 0;
                for (const Edge& edge : edges) hash += mixed(mixed(looks_[edge.to], edge.guard), edge.output);
                return hash;
            };
            std::vector<std::uint64_t> next(table_.size());
            for (Index state = 0; state < table_.sink(); ++state)
                next[state] = mixed(mixed(looks_[state], sum(table_.edges(state))), sum(incoming_[state]));
            looks_ = std::move(next);
        }
        for (Index state = 0; state < table_.first_of_b(); ++state) {
            ++alike_[looks_[state]].in_a;
            alike_[looks_[table_.first_of_b() + state]].states.push_back(table_.first_of_b() + state);
        }
        return std::all_of(alike_.begin(), alike_.end(),
                           [](const auto& entry) { return entry.second.in_a == entry.second.states.size(); });
    }

    // Along edges where possible, or else against them. A new part starts at its rarest look.
    void plan() {
        std::vector<bool> planned(table_.size());
        planned[table_.sink()] = true;
        const auto add = [&](const Choice& choice) {
            if (!planned[choice.state]) choices_.push_back(choice);
            planned[choice.state] = true;
        };
        std::vector<std::pair<std::size_t, Index>> roots;
        for (Index state = 0; state < table_.first_of_b(); ++state)
            roots.emplace_back(table_.is_initial(state) ? 0 : alike_[looks_[state]].in_a, state);
        std::sort(roots.begin(), roots.end());
        std::size_t along = 0;
        std::size_t against = 0;
        for (const auto& root : roots) {
            add({root.second});
            while (against < choices_.size()) {
                const bool forward = along < choices_.size();
                const Index state = choices_[forward ? along++ : against++].state;
                for (const Edge& edge : forward ? table_.edges(state) : incoming_[state])
                    add({edge.to, state, edge.guard, forward});
            }
        }
    }

    // Gives the state its next possible partner. If there is none left, the choice starts afresh next time.
    bool advance(Choice& choice) {
        Lookalikes& alike = alike_[looks_[choice.state]];
        if (partner_[choice.state] != none) {
            unpair(choice.state);
            --alike.taken;
        }
        std::span<const Edge> edges;
        if (choice.neighbour != none) {
            const Index there = partner_[choice.neighbour];
            edges = choice.forward ? table_.edges_on(there, choice.guard) : incoming_[there];
        }
        const bool by_edge = choice.neighbour != none && edges.size() < alike.states.size();
        while (choice.tried < (by_edge ? edges.size() : alike.states.size())) {
            table_.meter.spend(1);
            // Starting past as many as are taken finds a free one at once where all will do.
            const Index other = by_edge ? edges[choice.tried].to
                                        : alike.states[(alike.taken + choice.tried) % alike.states.size()];
            ++choice.tried;
            if (partner_[other] != none || looks_[other] != looks_[choice.state]) continue;
            partner_[choice.state] = other;
            partner_[other] = choice.state;
            if (fits(choice.state) && fits(other)) {
                ++alike.taken;
                return true;
            }
            unpair(choice.state);
        }
        choice.tried = 0;
        return false;
    }

    void unpair(Index state) {
        partner_[partner_[state]] = none;
        partner_[state] = none;
    }

    // Whether its partner has all its edges to and from the states that have partners.
    bool fits(Index state) {
        const Index other = partner_[state];
        const auto has = [&](Index from, const Edge& edge, Index to) {
            const std::span<const Edge> edges = from == none ? std::span<const Edge>() : table_.edges(from);
            return from == none || to == none ||
                   std::binary_search(edges.begin(), edges.end(), Edge{edge.guard, to, edge.output});
        };
        const std::span<const Edge> out = table_.edges(state);
        const std::span<const Edge> in = incoming_[state];
        table_.meter.spend(out.size() + in.size());
        return table_.own_outputs()[state] == table_.own_outputs()[other] &&
               table_.is_initial(state) == table_.is_initial(other) &&
               std::all_of(out.begin(), out.end(),
                           [&](const Edge& edge) { return has(other, edge, partner_[edge.to]); }) &&
               std::all_of(in.begin(), in.end(),
                           [&](const Edge& edge) { return has(partner_[edge.to], edge, other); });
    }

    Table& table_;
    Adjacency incoming_;
    std::vector<Index> partner_;
    std::vector<std::uint64_t> looks_;
    std::unordered_map<std::uint64_t, Lookalikes> alike_;
    std::vector<Choice> choices_;
};

}  // namespace

Result<std::optional<std::vector<Index>>> isomorphism(const Automaton& a, const Automaton& b,
                                                      const Budget& budget) {
    return guarded([&] {
        Table table(a, &b, budget);
        table.require_same_kind();
        return Matcher(table).search();
    });
}

}  // namespace formic::automata
