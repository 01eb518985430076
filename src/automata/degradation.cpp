#include <map>

#include "automata/natural.hpp"
#include "automata/subsets.hpp"

namespace formic::automata {
namespace {

/// For each pair of states, the words that lead there with no output differing on the way.
using WordCounts = std::map<std::pair<Index, Index>, Natural>;

// Words that part are counted, not those that agree, because moves leave out what both machines lack.
WordCounts after_one_input(Table& table, const WordCounts& crowd, Natural& parted) {
    const std::vector<Index>& own = table.own_outputs();
    WordCounts next;
    for (const auto& entry : crowd) {
        const Natural& words = entry.second;
        table.for_each_move(entry.first.first, entry.first.second,
                            [&](Index guard, const Edge& x, const Edge& y) {
                                const Natural weight = table.weight(guard);
                                table.meter.spend(10 + words.limbs() * weight.limbs());
                                const bool agree = x.output == y.output && own[x.to] == own[y.to];
                                (agree ? next[{x.to, y.to}] : parted).add_product(words, weight);
                            });
        table.meter.hold(next.size(), "pairs of states");
    }
    return next;
}

std::vector<Share> shares_up_to(const Automaton& a, const Automaton& b, std::size_t length,
                                const Budget& budget) {
    Table table(a, &b, budget);
    table.require_same_inputs();
    const std::pair start(table.initial_of_a(), table.initial_of_b());
    const bool agree = table.own_outputs()[start.first] == table.own_outputs()[start.second];
    WordCounts crowd;
    if (agree) crowd.emplace(start, Natural(1));
    const Natural breadth = table.breadth();
    Natural words(1);
    Natural parted(agree ? 0 : 1);
    std::vector<Share> shares{(words - parted).share_of(words)};
    while (shares.size() <= length) {
        table.meter.spend(100 + words.limbs() * (20 + breadth.limbs()));
        words = words * breadth;
        parted = parted * breadth;
        crowd = after_one_input(table, crowd, parted);
        shares.push_back((words - parted).share_of(words));
    }
    return shares;
}

}  // namespace

Result<std::vector<Share>> degradation(const Automaton& a, const Automaton& b, std::size_t length,
                                       const Budget& budget) {
    return guarded(
        [&] { return shares_up_to(*Deterministic(a, budget), *Deterministic(b, budget), length, budget); });
}

}  // namespace formic::automata
