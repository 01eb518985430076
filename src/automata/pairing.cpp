#include "automata/pairing.hpp"

#include <utility>

namespace formic::automata {

Pairing::Pairing(Table& table, std::vector<Index> kinds)
    : table_(table),
      incoming_(table.reversed()),
      kinds_(std::move(kinds)),
      partners_(table.size(), none),
      floors_(table.first_of_b()),
      costs_(table.first_of_b()) {
    partners_[table.sink()] = table.sink();
}

void Pairing::set_floor(Index state, Index transfers) {
    floors_[state] = transfers;
    update(state);
}

void Pairing::pair(Index state, Index other) {
    partners_[state] = other;
    partners_[other] = state;
    update_around(state, other);
}

void Pairing::unpair(Index state) {
    const Index other = std::exchange(partners_[state], none);
    partners_[other] = none;
    update_around(state, other);
}

Index Pairing::cost(Index state, Index other) {
    Index astray = 0;
    ++steps_;
    table_.for_each_move(state, other, [&](Index /*guard*/, const Edge& x, const Edge& y) {
        ++steps_;
        const bool may_pair =
            partners_[x.to] == none && partners_[y.to] == none && kinds_[x.to] == kinds_[y.to];
        if (partners_[x.to] != y.to && !may_pair) ++astray;
    });
    return astray;
}

void Pairing::update(Index state) {
    total_ -= costs_[state];
    costs_[state] = partners_[state] == none ? floors_[state] : cost(state, partners_[state]);
    total_ += costs_[state];
}

void Pairing::update_around(Index state, Index other) {
    update(state);
    for (const Index target : {state, other}) {
        steps_ += incoming_[target].size();
        Index last = target;
        for (const Edge& edge : incoming_[target]) {
            if (edge.to == std::exchange(last, edge.to) || partners_[edge.to] == none) continue;
            update(target == state ? edge.to : partners_[edge.to]);
        }
    }
}

}  // namespace formic::automata
