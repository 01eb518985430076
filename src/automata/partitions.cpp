#include "automata/partitions.hpp"

#include <algorithm>
#include <utility>

#include "automata/sequences.hpp"

namespace formic::automata {
namespace {

// Input sets that now lead to the same must be one, or equal states would not look it.
void join_alike(std::vector<Edge>& edges, InputSets& sets) {
    const auto effect = [](const Edge& edge) { return std::pair(edge.to, edge.output); };
    std::sort(edges.begin(), edges.end(),
              [&](const Edge& x, const Edge& y) { return effect(x) < effect(y); });
    std::size_t kept = 0;
    for (const Edge& edge : edges) {
        if (kept > 0 && effect(edges[kept - 1]) == effect(edge)) {
            edges[kept - 1].guard = sets.join(edges[kept - 1].guard, edge.guard);
        } else {
            edges[kept++] = edge;
        }
    }
    edges.resize(kept);
}

std::vector<Partition> visible_partitions(const Automaton& a, const Automaton* b, const Budget& budget) {
    Table table(a, b, budget);
    table.require_deterministic();
    Classes first = classes_by(table.own_outputs());
    if (!table.states_have_outputs()) first = refine(table, first.of, first.of);
    std::vector<Partition> tables;
    for (Classes& classes : refinements(table, std::move(first))) {
        classes.of.pop_back();
        tables.push_back({tables.size() + (table.states_have_outputs() ? 0 : 1), std::move(classes.of)});
    }
    // The last split may have been that of the sink.
    if (tables.size() > 1 && tables.back().classes == tables[tables.size() - 2].classes) tables.pop_back();
    return tables;
}

// Equivalence in O(m log n), by Hopcroft's rule: only the smaller half of a split block splits others.
class Splitter {
public:
    Splitter(Table& table, Classes classes)
        : table_(table),
          incoming_(table.reversed()),
          block_of_(std::move(classes.of)),
          members_(table.size()),
          place_of_(table.size()),
          blocks_(classes.count),
          sources_(table.letters().size()) {
        blocks_.reserve(table.size());
        for (const Index block : block_of_) ++blocks_[block].end;
        Index start = 0;
        for (Block& block : blocks_) {
            const Index size = block.end;
            block = {start, start, start};
            start += size;
        }
        for (Index state = 0; state < table.size(); ++state) place(state, blocks_[block_of_[state]].end++);
        // The edges into the sink are not all listed, so its block is the one that never has to split others.
        for (Index block = 0; block < classes.count; ++block) {
            if (block != block_of_[table.sink()]) waiting_.push_back(block);
        }
        if (table.sets() != nullptr) leading_in_.resize(table.size(), InputSets::nothing);
    }

    Classes finish() && {
        while (!waiting_.empty() && blocks_.size() < table_.size()) {
            const Block block = blocks_[waiting_.back()];
            waiting_.pop_back();
            gather_sources(block);
            for (const Index guard : guards_) {
                for (const Index state : sources_[guard]) mark(state);
                for (const Index touched : touched_) split(touched);
                touched_.clear();
                sources_[guard].clear();
            }
            guards_.clear();
        }
        return {std::move(block_of_), static_cast<Index>(blocks_.size())};
    }

private:
    /// A range of `members_`, with the marked ones first.
    struct Block {
        Index begin = 0;
        Index unmarked = 0;
        Index end = 0;
    };

    void place(Index state, Index at) {
        members_[at] = state;
        place_of_[state] = at;
    }

    void add_source(Index guard, Index state) {
        if (guard >= sources_.size()) sources_.resize(guard + 1);
        if (sources_[guard].empty()) guards_.push_back(guard);
        sources_[guard].push_back(state);
    }

    // With cubes, states stay together if the very same set of inputs takes them into the block.
    void gather_sources(const Block& block) {
        InputSets* sets = table_.sets();
        std::vector<Index> joined;
        for (Index at = block.begin; at < block.end; ++at) {
            for (const Edge& edge : incoming_[members_[at]]) {
                if (sets == nullptr) {
                    add_source(edge.guard, edge.to);
                    continue;
                }
                if (leading_in_[edge.to] == InputSets::nothing) joined.push_back(edge.to);
                leading_in_[edge.to] = sets->join(leading_in_[edge.to], edge.guard);
            }
        }
        for (const Index state : joined)
            add_source(std::exchange(leading_in_[state], InputSets::nothing), state);
    }

    void mark(Index state) {
        Block& block = blocks_[block_of_[state]];
        if (block.end - block.begin == 1) return;
        if (block.unmarked == block.begin) touched_.push_back(block_of_[state]);
        place(members_[block.unmarked], place_of_[state]);
        place(state, block.unmarked++);
    }

    // A state leaves the sink's block only once, so the part that leaves may be the larger one.
    void split(Index index) {
        const auto [begin, middle, end] = blocks_[index];
        blocks_[index].unmarked = begin;
        if (middle == end) return;
        Block stays{middle, middle, end};
        Block leaves{begin, begin, middle};
        if (end - middle < middle - begin && index != block_of_[table_.sink()]) std::swap(stays, leaves);
        blocks_[index] = stays;
        waiting_.push_back(static_cast<Index>(blocks_.size()));
        blocks_.push_back(leaves);
        for (Index at = leaves.begin; at < leaves.end; ++at) block_of_[members_[at]] = waiting_.back();
    }

    Table& table_;
    Adjacency incoming_;
    std::vector<Index> block_of_;
    std::vector<Index> members_;
    std::vector<Index> place_of_;
    std::vector<Block> blocks_;
    std::vector<Index> waiting_;
    std::vector<Index> touched_;
    std::vector<std::vector<Index>>
        sources_;                ///< By guard: the states that it takes into the splitting block.
    std::vector<Index> guards_;  ///< Those that have sources.
    std::vector<Index> leading_in_;
};

}  // namespace

Classes classes_by(std::span<const Index> keys) {
    Sequences seen;
    std::vector<Index> classes(keys.size());
    for (std::size_t state = 0; state < keys.size(); ++state)
        classes[state] = seen.number(keys.subspan(state, 1));
    return {std::move(classes), seen.size()};
}

Classes refine(Table& table, const std::vector<Index>& own, const std::vector<Index>& reached,
               std::size_t expected) {
    // Fetching the successors' classes for many states at a time lets the cache misses overlap.
    constexpr Index batch = 256;
    Sequences seen(expected, expected * (1 + 3 * table.edge_count() / table.size() + 3));
    std::vector<Index> classes(table.size());
    std::vector<Edge> edges;
    std::vector<Index> signature;
    const Index lost = reached[table.sink()];
    for (Index state = 0; state < table.size(); ++state) {
        for (Index ahead = state; state % batch == 0 && ahead < std::min(state + batch, table.size());
             ++ahead) {
            for (const Edge& edge : table.edges(ahead)) __builtin_prefetch(&reached[edge.to]);
        }
        edges.clear();
        for (const Edge& edge : table.edges(state)) {
            if (reached[edge.to] != lost || edge.output != none)
                edges.push_back({edge.guard, reached[edge.to], edge.output});
        }
        if (InputSets* sets = table.sets()) join_alike(edges, *sets);
        signature.assign(1, own[state]);
        for (const Edge& edge : edges) {
            signature.push_back(edge.guard);
            signature.push_back(edge.to);
            if (!table.states_have_outputs()) signature.push_back(edge.output);
        }
        classes[state] = seen.number(signature);
    }
    return {std::move(classes), seen.size()};
}

std::vector<Classes> refinements(Table& table, Classes first, std::size_t most) {
    std::vector<Classes> tables;
    tables.push_back(std::move(first));
    while (tables.size() < most) {
        table.meter.spend(4 * table.size() + table.edge_count());
        Classes next = refine(table, tables.back().of, tables.back().of);
        if (next.count == tables.back().count) break;
        tables.push_back(std::move(next));
    }
    return tables;
}

Result<std::vector<Partition>> partitions(const Automaton& automaton, const Budget& budget) {
    return guarded([&] { return visible_partitions(automaton, nullptr, budget); });
}

Result<std::vector<Partition>> partitions(const Automaton& a, const Automaton& b, const Budget& budget) {
    return guarded([&] { return visible_partitions(a, &b, budget); });
}

// Whole rounds read memory in order, and are far quicker while they split much. There are at most log n that
// double the classes, and a few more once most states stand alone.
Classes equivalence_classes(Table& table) {
    Classes classes = classes_by(table.own_outputs());
    for (int spare_rounds = 3; spare_rounds > 0;) {
        const std::size_t before = classes.count;
        classes = refine(table, classes.of, classes.of, std::min<std::size_t>(before * before, table.size()));
        if (classes.count == before || classes.count == table.size()) return classes;
        if (classes.count >= 2 * before) continue;
        spare_rounds = classes.count > table.size() / 2 ? spare_rounds - 1 : 0;
    }
    return Splitter(table, std::move(classes)).finish();
}

}  // namespace formic::automata
