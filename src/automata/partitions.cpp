#include "automata/partitions.hpp"

#include <algorithm>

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

}  // namespace formic::automata
