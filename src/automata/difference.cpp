// Hopcroft and Karp's test: states that are reached together are taken for equivalent until an output
// differs. So fewer pairs are visited than there are states, and breadth first the word is still a shortest
// one.
#include <algorithm>
#include <numeric>
#include <tuple>

#include "automata/subsets.hpp"

namespace formic::automata {
namespace {

class DifferenceSearch {
public:
    DifferenceSearch(const Automaton& a, const Automaton& b, const Budget& budget)
        : table_(a, &b, budget), leaders_(table_.size()) {
        table_.require_same_inputs();
        std::iota(leaders_.begin(), leaders_.end(), 0);
        if (table_.sets() == nullptr) return;
        bits_read_.resize(table_.size());
        note_bits_read(a, 0);
        note_bits_read(b, table_.first_of_b());
    }

    std::optional<Difference> search() {
        const std::vector<Index>& own = table_.own_outputs();
        const auto reach = [&](const Visit& visit, Index x_output, Index y_output) {
            if (found_) return;
            if (table_.states_have_outputs())
                std::tie(x_output, y_output) = std::pair(own[visit.p], own[visit.q]);
            if (x_output != y_output) {
                found_ = {word_to(visit), table_.output_name(x_output), table_.output_name(y_output)};
            } else if (leader(visit.p) != leader(visit.q)) {
                leaders_[leader(visit.p)] = leader(visit.q);
                visits_.push_back(visit);
            }
        };
        reach({table_.initial_of_a(), table_.initial_of_b(), none, none}, none, none);
        for (Index next = 0; next < visits_.size() && !found_; ++next) {
            table_.for_each_move(visits_[next].p, visits_[next].q,
                                 [&](Index guard, const Edge& x, const Edge& y) {
                                     reach({x.to, y.to, next, guard}, x.output, y.output);
                                 });
        }
        return std::move(found_);
    }

private:
    struct Visit {
        Index p;
        Index q;
        Index earlier;  ///< The visit that led here, and by what.
        Index guard;
    };

    Index leader(Index state) {
        while (leaders_[state] != state) state = leaders_[state] = leaders_[leaders_[state]];
        return state;
    }

    static void fill_with_zeros(std::string& cube, const std::string& read) {
        for (std::size_t bit = 0; bit < read.size(); ++bit) {
            if (read[bit] != '-' && cube[bit] == '-') cube[bit] = '0';
        }
    }

    void note_bits_read(const Automaton& automaton, Index first) {
        for (const Arc& arc : automaton.arcs) {
            std::string& read = bits_read_[first + arc.from];
            read.resize(automaton.inputs[arc.input].size(), '-');
            fill_with_zeros(read, automaton.inputs[arc.input]);
        }
    }

    // A cube leaves open only what neither state reads, so it can be followed row by row in both files.
    std::string input_for(const Visit& from, Index guard) {
        if (table_.sets() == nullptr) return table_.letters()[guard];
        std::string cube = table_.sets()->example(guard);
        for (const Index state : {from.p, from.q}) fill_with_zeros(cube, bits_read_[state]);
        return cube;
    }

    Word word_to(Visit visit) {
        Word word;
        for (; visit.earlier != none; visit = visits_[visit.earlier])
            word.push_back(input_for(visits_[visit.earlier], visit.guard));
        std::reverse(word.begin(), word.end());
        return word;
    }

    Table table_;
    std::vector<Index> leaders_;
    std::vector<Visit> visits_;
    std::vector<std::string> bits_read_;  ///< By state: `0` for each bit that one of its cubes fixes.
    std::optional<Difference> found_;
};

}  // namespace

Result<std::optional<Difference>> difference(const Automaton& a, const Automaton& b, const Budget& budget) {
    return guarded([&] {
        return DifferenceSearch(*Deterministic(a, budget), *Deterministic(b, budget), budget).search();
    });
}

}  // namespace formic::automata
