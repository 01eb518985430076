// Each way to pair the states fixes the transfers: the arcs that then lead elsewhere than their counterparts.
// A greedy pairing gives an answer, and a search with a rising limit betters it or proves it the least.
#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <queue>
#include <tuple>
#include <utility>

#include "automata/pairing.hpp"
#include "automata/partitions.hpp"

namespace formic::automata {
namespace {

// What no transfer changes: a state's outputs, and which arcs it has. For a complete Mealy machine this is
// P1.
Classes lasting_kinds(Table& table) {
    std::vector<Index> is_real(table.size(), 1);
    is_real[table.sink()] = 0;
    return refine(table, table.own_outputs(), is_real);
}

// By class: how many states each machine has there.
std::vector<std::array<Index, 2>> census(const Table& table, const Classes& classes) {
    std::vector<std::array<Index, 2>> counts(classes.count);
    for (Index state = 0; state < table.sink(); ++state)
        ++counts[classes.of[state]][state < table.first_of_b() ? 0 : 1];
    return counts;
}

std::string imbalance(const Table& table, const Classes& kinds) {
    const Index count = table.first_of_b();
    if (2 * count != table.sink())
        return fmt::format("the first has {} states and the second {}", count, table.sink() - count);
    const std::vector<std::array<Index, 2>> counts = census(table, kinds);
    for (Index state = 0; state < count; ++state) {
        const auto [in_a, in_b] = counts[kinds.of[state]];
        if (in_a == in_b) continue;
        return fmt::format(
            "no transfer changes a state's outputs or which arcs it has, and the states that are like '{}' "
            "in "
            "that number {} in the first and {} in the second",
            table.state(state).name, in_a, in_b);
    }
    return {};
}

// Gives the initial states a kind of their own, or says why they cannot be paired.
std::string set_initials_apart(const Table& table, Classes& kinds) {
    std::vector<Index> initials;
    for (Index state = 0; state < table.sink(); ++state) {
        if (table.is_initial(state)) initials.push_back(state);
    }
    if (initials.empty()) return {};
    if (initials.size() == 1) return "only one of them has an initial state";
    if (kinds.of[initials[0]] != kinds.of[initials[1]])
        return "the initial states differ in their outputs or in which arcs they have, and no transfer "
               "changes that";
    for (const Index state : initials) kinds.of[state] = kinds.count;
    kinds = classes_by(kinds.of);
    return {};
}

class MorphSearch {
public:
    MorphSearch(Table& table, const Classes& kinds, std::uint64_t steps)
        : table_(table),
          count_(table.first_of_b()),
          budget_(steps),
          tables_(refinements(table, kinds, deepest_table)),
          pairing_(table, kinds.of),
          others_(kinds.count) {
        for (Index other = count_; other < table.sink(); ++other) others_[kinds.of[other]].push_back(other);
    }

    Morph run() {
        std::size_t at_least = bound_from_below();
        plan();
        pair_greedily();
        trade_partners();
        keep();
        for (const Index state : order_) pairing_.unpair(state);
        while (at_least < fewest_ && !find_within(at_least) && !spent()) ++at_least;
        Morph morph{.at_least = at_least};
        for (Index state = 0; state < count_; ++state) {
            morph.counterparts.push_back(best_[state] - count_);
            table_.for_each_move(state, best_[state], [&](Index guard, const Edge& x, const Edge& y) {
                if (best_[x.to] != y.to) morph.transfers.push_back({state, table_.spell(guard), best_[y.to]});
            });
        }
        return morph;
    }

private:
    static constexpr std::size_t deepest_table = 12;
    /// States of `b` that may still be free, by table and class.
    using FreeStates = std::vector<std::vector<std::vector<Index>>>;

    [[nodiscard]] bool spent(std::uint64_t parts = 1) const { return pairing_.steps() > budget_ / parts; }
    [[nodiscard]] const std::vector<Index>& others_for(Index state) const {
        return others_[tables_[0].of[state]];
    }

    [[nodiscard]] std::size_t tables_apart(Index state, Index other) const {
        return static_cast<std::size_t>(
            std::count_if(tables_.begin(), tables_.end(),
                          [&](const Classes& classes) { return classes.of[state] != classes.of[other]; }));
    }

    // Only a transfer of one of its own arcs moves a state to another class of P2, which must end up
    // balanced.
    std::size_t bound_from_below() {
        const Classes& second = tables_[std::min<std::size_t>(1, tables_.size() - 1)];
        const std::vector<std::array<Index, 2>> counts = census(table_, second);
        std::size_t surplus = 0;
        for (const auto& [in_a, in_b] : counts) surplus += in_a - std::min(in_a, in_b);
        for (Index state = 0; state < count_; ++state) {
            if (counts[second.of[state]][1] > 0) continue;
            Index least = spent(8) ? 1 : none;
            for (std::size_t i = 0; least > 1 && i < others_for(state).size(); ++i)
                least = std::min(least, pairing_.cost(state, others_for(state)[i]));
            pairing_.set_floor(state, least);
        }
        return std::max(surplus, pairing_.transfers());
    }

    // First the states that have no choice, then always the one with the most arcs to and from earlier ones.
    void plan() {
        std::vector<Index> ties(table_.size());
        std::priority_queue<std::tuple<bool, Index, std::size_t, Index>> queue;
        const auto offer = [&](Index state) {
            queue.emplace(others_for(state).size() == 1, ties[state], count_ - others_for(state).size(),
                          state);
        };
        for (Index state = 0; state < count_; ++state) offer(state);
        ties[table_.sink()] = none;
        while (!queue.empty()) {
            const Index state = std::get<3>(queue.top());
            queue.pop();
            if (std::exchange(ties[state], none) == none) continue;
            order_.push_back(state);
            for (const std::span<const Edge> edges : {table_.edges(state), pairing_.incoming()[state]}) {
                for (const Edge& edge : edges) {
                    if (ties[edge.to] == none) continue;
                    ++ties[edge.to];
                    offer(edge.to);
                }
            }
        }
    }

    // The partners that keep within the limit, with the best last: the fewest transfers, then the most tables
    // shared.
    std::vector<Index> candidates(Index state, std::size_t limit) {
        std::vector<std::tuple<std::size_t, std::size_t, Index>> rated;
        const std::size_t elsewhere = pairing_.transfers() - pairing_.transfers_of(state);
        pairing_.spend(others_for(state).size());
        for (const Index other : others_for(state)) {
            if (pairing_.partners()[other] != none || elsewhere + pairing_.cost(state, other) > limit)
                continue;
            pairing_.pair(state, other);
            if (pairing_.transfers() <= limit)
                rated.emplace_back(pairing_.transfers(), tables_apart(state, other), other);
            pairing_.unpair(state);
        }
        std::sort(rated.begin(), rated.end());
        std::vector<Index> others;
        for (std::size_t i = rated.size(); i-- > 0;) others.push_back(std::get<2>(rated[i]));
        return others;
    }

    // There must be an answer, so where trying every partner takes too long, only likely ones are tried.
    void pair_greedily() {
        auto next = order_.begin();
        for (; next != order_.end() && !spent(4); ++next)
            pairing_.pair(*next, candidates(*next, SIZE_MAX).back());
        if (next == order_.end()) return;
        FreeStates free;
        for (const Classes& classes : tables_) {
            std::vector<std::vector<Index>>& by_class = free.emplace_back(classes.count);
            for (Index other = count_; other < table_.sink(); ++other)
                by_class[classes.of[other]].push_back(other);
        }
        for (; next != order_.end(); ++next) pairing_.pair(*next, likely_partner(*next, free));
    }

    // Of one free state from each of its classes, and those that the partners of its predecessors lead to.
    Index likely_partner(Index state, FreeStates& free) {
        const std::vector<Index>& partners = pairing_.partners();
        std::map<Index, int> arcs_kept;
        for (std::size_t k = 0; k < tables_.size(); ++k) {
            std::vector<Index>& others = free[k][tables_[k].of[state]];
            while (!others.empty() && partners[others.back()] != none) others.pop_back();
            if (!others.empty()) arcs_kept.try_emplace(others.back());
        }
        for (const Edge& back : pairing_.incoming()[state]) {
            if (partners[back.to] == none) continue;
            for (const Edge& edge : table_.edges_on(partners[back.to], back.guard)) {
                if (partners[edge.to] == none && tables_[0].of[edge.to] == tables_[0].of[state])
                    ++arcs_kept[edge.to];
            }
        }
        std::tuple<int, std::size_t, Index> best{INT_MAX, 0, none};
        for (const auto& [other, kept] : arcs_kept)
            best = std::min(best, {static_cast<int>(pairing_.cost(state, other)) - kept,
                                   tables_apart(state, other), other});
        return std::get<2>(best);
    }

    void swap_partners(Index state, Index rival) {
        const Index own = pairing_.partners()[state];
        const Index other = pairing_.partners()[rival];
        pairing_.unpair(state);
        pairing_.unpair(rival);
        pairing_.pair(state, other);
        pairing_.pair(rival, own);
    }

    void trade_partners() {
        for (std::size_t before = SIZE_MAX; pairing_.transfers() < before;) {
            before = pairing_.transfers();
            for (Index state = 0; state < count_ && !spent(2); ++state) {
                if (pairing_.transfers_of(state) == 0) continue;
                for (const Index other : others_for(state)) {
                    const Index rival = pairing_.partners()[other];
                    const std::size_t so_far = pairing_.transfers();
                    if (rival == state) continue;
                    swap_partners(state, rival);
                    if (pairing_.transfers() >= so_far) swap_partners(state, rival);
                }
            }
        }
    }

    void keep() {
        best_ = pairing_.partners();
        fewest_ = pairing_.transfers();
    }

    bool find_within(std::size_t limit) {
        std::vector<std::vector<Index>> untried{candidates(order_.front(), limit)};
        while (!untried.empty() && !spent()) {
            const Index state = order_[untried.size() - 1];
            if (pairing_.partners()[state] != none) pairing_.unpair(state);
            if (untried.back().empty()) {
                untried.pop_back();
                continue;
            }
            pairing_.pair(state, untried.back().back());
            untried.back().pop_back();
            if (untried.size() == count_) {
                keep();
                return true;
            }
            untried.push_back(candidates(order_[untried.size()], limit));
        }
        return false;
    }

    Table& table_;
    Index count_;
    std::uint64_t budget_;
    std::vector<Classes> tables_;  ///< The kinds, and their refinements.
    Pairing pairing_;
    std::vector<std::vector<Index>> others_;  ///< The states of `b`, by kind.
    std::vector<Index> order_;
    std::vector<Index> best_;
    std::size_t fewest_ = 0;
};

}  // namespace

Result<Morph> morph(const Automaton& a, const Automaton& b, const Budget& budget) {
    return guarded([&] {
        // Running out of steps ends the search, but is no error, so the search counts them itself.
        Table table(a, &b, {budget.states, UINT64_MAX});
        table.require_deterministic();
        table.require_same_kind();
        Classes kinds = lasting_kinds(table);
        std::string obstacle = imbalance(table, kinds);
        if (obstacle.empty()) obstacle = set_initials_apart(table, kinds);
        return obstacle.empty() ? MorphSearch(table, kinds, budget.steps).run() : Morph{obstacle};
    });
}

}  // namespace formic::automata
