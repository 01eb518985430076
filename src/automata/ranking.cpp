// A transfer first shows on the words that take a shortest way to its arc, follow it, and then tell its old
// target from its new one as soon as possible. Passing the arc again comes too late to matter, so the
// unchanged machine has all the answers.
#include <algorithm>
#include <map>
#include <set>

#include "automata/natural.hpp"
#include "automata/partitions.hpp"

namespace formic::automata {
namespace {

class Ranking {
public:
    Ranking(const Automaton& automaton, const Budget& budget)
        : automaton_(automaton), table_(automaton, nullptr, budget) {
        table_.require_deterministic();
        tables_ = refinements(table_, classes_by(table_.own_outputs()));
        find_shortest_ways();
        std::set<std::pair<Index, Index>> seen;
        for (const Arc& arc : automaton.arcs) {
            const Index guard = table_.guard_of(automaton.inputs[arc.input]);
            if (arc.to != none && seen.emplace(arc.from, guard).second) arcs_.emplace_back(&arc, guard);
        }
        std::stable_sort(arcs_.begin(), arcs_.end(), [&](const auto& x, const auto& y) {
            return distances_[x.first->from] < distances_[y.first->from];
        });
    }

    std::vector<RankedTransfer> first(std::size_t count) {
        // A heap of the best so far, with the last of them on top.
        std::vector<Candidate> best;
        for (const auto& [arc, guard] : arcs_) {
            if (count == 0 || (best.size() == count && distances_[arc->from] >= best.front().length)) break;
            table_.meter.spend(table_.size());
            for (Index to = 0; to < table_.sink(); ++to) {
                if (to != arc->to) consider(*arc, guard, to, best, count);
            }
        }
        std::sort_heap(best.begin(), best.end());
        std::vector<RankedTransfer> ranked;
        Natural words(1);
        Index length = 0;
        for (const Candidate& each : best) {
            ranked.push_back({{each.arc->from, automaton_.inputs[each.arc->input], each.to}, {}, {"1", "1"}});
            if (each.length == none) continue;
            for (; length < each.length; ++length) words = words * table_.breadth();
            table_.meter.spend(20 * words.limbs());
            ranked.back().length = length;
            ranked.back().share = (words - each.showing).share_of(words);
        }
        return ranked;
    }

private:
    struct Candidate {
        const Arc* arc;
        Index to;
        Index length;  ///< `none` if it never shows.
        Natural showing{};

        bool operator<(const Candidate& other) const {
            if (length != other.length) return length < other.length;
            if (other.showing < showing) return true;
            return !(showing < other.showing) && std::pair(arc, to) < std::pair(other.arc, other.to);
        }
    };

    void find_shortest_ways() {
        distances_.assign(table_.size(), none);
        ways_.resize(table_.size());
        std::vector<Index> queue{table_.initial_of_a()};
        distances_[queue.front()] = 0;
        ways_[queue.front()] = Natural(1);
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const Index from = queue[next];
            for (const Edge& edge : table_.edges(from)) {
                if (distances_[edge.to] <= distances_[from]) continue;
                if (distances_[edge.to] == none) queue.push_back(edge.to);
                distances_[edge.to] = distances_[from] + 1;
                add_product(ways_[edge.to], ways_[from], table_.weight(edge.guard));
            }
        }
    }

    void add_product(Natural& sum, const Natural& a, const Natural& b) {
        table_.meter.spend(4 + a.limbs() * b.limbs());
        sum.add_product(a, b);
    }

    // The length of the shortest words that tell two states apart, or `none`.
    [[nodiscard]] Index separation(Index p, Index q) const {
        const auto first = std::partition_point(tables_.begin(), tables_.end(), [&](const Classes& classes) {
            return classes.of[p] == classes.of[q];
        });
        return first == tables_.end() ? none : static_cast<Index>(first - tables_.begin());
    }

    // How many words of that length do.
    const Natural& separating(Index p, Index q, Index length) {
        if (length == 0) return one_;
        const auto [place, is_new] = separating_.try_emplace(std::minmax(p, q));
        Natural& words = place->second;
        if (!is_new) return words;
        table_.meter.hold(separating_.size(), "pairs of states");
        table_.for_each_move(p, q, [&](Index guard, const Edge& x, const Edge& y) {
            table_.meter.spend(1);
            if (x.output != y.output || separation(x.to, y.to) == length - 1)
                add_product(words, separating(x.to, y.to, length - 1), table_.weight(guard));
        });
        return words;
    }

    void consider(const Arc& arc, Index guard, Index to, std::vector<Candidate>& best, std::size_t count) {
        const Index distance = distances_[arc.from];
        const Index rest = separation(arc.to, to);
        Candidate candidate{&arc, to, distance == none || rest == none ? none : distance + 1 + rest};
        if (best.size() == count && candidate.length > best.front().length) return;
        if (candidate.length != none)
            add_product(candidate.showing, ways_[arc.from] * table_.weight(guard),
                        separating(arc.to, to, rest));
        best.push_back(std::move(candidate));
        std::push_heap(best.begin(), best.end());
        if (best.size() > count) {
            std::pop_heap(best.begin(), best.end());
            best.pop_back();
        }
        table_.meter.hold(best.size(), "transfers between states");
    }

    const Automaton& automaton_;
    Table table_;
    std::vector<Classes> tables_;                     ///< From P0.
    std::vector<std::pair<const Arc*, Index>> arcs_;  ///< With their guards, the nearest first.
    std::vector<Index> distances_;
    std::vector<Natural> ways_;  ///< How many shortest words lead to each state.
    std::map<std::pair<Index, Index>, Natural> separating_;
    Natural one_{1};
};

}  // namespace

Result<std::vector<RankedTransfer>> rank_transfers(const Automaton& automaton, std::size_t count,
                                                   const Budget& budget) {
    return guarded([&] { return Ranking(automaton, budget).first(count); });
}

}  // namespace formic::automata
