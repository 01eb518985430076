#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "automata/table.hpp"

namespace formic::automata {

/// Some states of `a` paired with states of `b`, and the transfers that this is sure to take.
class Pairing {
public:
    /// Only states of one kind can be paired.
    Pairing(Table& table, std::vector<Index> kinds);

    /// A state that has no partner counts with this many. Set it before pairing any.
    void set_floor(Index state, Index transfers);
    void pair(Index state, Index other);
    void unpair(Index state);
    /// How many arcs of `state` are sure to lead elsewhere than those of `other`.
    Index cost(Index state, Index other);

    /// No way to pair the rest takes fewer. Exact once all are paired.
    [[nodiscard]] std::size_t transfers() const { return total_; }
    [[nodiscard]] Index transfers_of(Index state) const { return costs_[state]; }
    [[nodiscard]] const std::vector<Index>& partners() const { return partners_; }
    [[nodiscard]] const Adjacency& incoming() const { return incoming_; }
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    void spend(std::uint64_t steps) { steps_ += steps; }

private:
    void update(Index state);
    void update_around(Index state, Index other);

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
