#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "automata/table.hpp"

namespace formic::automata {

/// Some states of `a` paired with states of `b`, and the transfers that this is sure to take.
class Pairing {
public:
    /// Only states of one kind can be paired.
    Pairing(Table& table, std::vector<Index> kinds)
        : table_(table),
          incoming_(table.reversed()),
          kinds_(std::move(kinds)),
          partners_(table.size(), none),
          floors_(table.first_of_b()),
          costs_(table.first_of_b()) {
        partners_[table.sink()] = table.sink();
    }

    /// A state that has no partner counts with this many. Set it before pairing any.
    void set_floor(Index state, Index transfers) {
        floors_[state] = transfers;
        update(state);
    }

    void pair(Index state, Index other) {
        partners_[state] = other;
        partners_[other] = state;
        update_around(state, other);
    }

    void unpair(Index state) {
        const Index other = std::exchange(partners_[state], none);
        partners_[other] = none;
        update_around(state, other);
    }

    /// How many arcs of `state` are sure to lead elsewhere than those of `other`.
    Index cost(Index state, Index other) {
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

    /// No way to pair the rest takes fewer. Exact once all are paired.
    [[nodiscard]] std::size_t transfers() const { return total_; }
    [[nodiscard]] Index transfers_of(Index state) const { return costs_[state]; }
    [[nodiscard]] const std::vector<Index>& partners() const { return partners_; }
    [[nodiscard]] const Adjacency& incoming() const { return incoming_; }
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    void spend(std::uint64_t steps) { steps_ += steps; }

private:
    void update(Index state) {
        total_ -= costs_[state];
        costs_[state] = partners_[state] == none ? floors_[state] : cost(state, partners_[state]);
        total_ += costs_[state];
    }

    void update_around(Index state, Index other) {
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

    Table& table_;
    Adjacency incoming_;
    std::vector<Index> kinds_;
    std::vector<Index> partners_;  ///< For the states of both.
    std::vector<Index> floors_;
    std::vector<Index> costs_;
    std::size_t total_ = 0;
    std::uint64_t steps_ = 0;
};

}  // namespace formic::automata
