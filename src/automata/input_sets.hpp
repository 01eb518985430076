#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "automata/natural.hpp"
#include "automata/refusal.hpp"
#include "automata/sequences.hpp"

namespace formic::automata {

/// Sets of input vectors as reduced ordered decision diagrams, so equal sets have equal numbers.
class InputSets {
public:
    static constexpr Index nothing = 0;
    static constexpr Index everything = 1;

    InputSets(Index bits, Meter& meter);

    Index of_cube(std::string_view cube);
    Index meet(Index a, Index b) { return apply(Meet, a, b); }
    Index join(Index a, Index b) { return apply(Join, a, b); }
    Index without(Index a, Index b) { return apply(Without, a, b); }

    /// How many vectors it has.
    Natural count(Index set);
    /// One of its cubes. The set is not empty.
    [[nodiscard]] std::string example(Index set) const;
    /// All its cubes, with `|` between them.
    std::string spell(Index set);

private:
    enum Operation : Index { Meet, Join, Without };

    struct Node {
        Index bit;
        Index low;
        Index high;
    };
    struct Remembered {
        std::array<Index, 3> question{none};
        Index answer = none;
    };

    [[nodiscard]] Node node(Index set) const;
    Index make(Index bit, Index low, Index high);
    Index apply(Operation operation, Index a, Index b);
    void spell(Index set, std::string& cube, std::string& text);

    Index bits_;
    Meter& meter_;
    Sequences nodes_;
    std::vector<Remembered> cache_;
    std::vector<Natural> powers_of_two_;
    std::vector<Natural> counts_;  ///< For each node so far, over its own bit and the later ones.
};

}  // namespace formic::automata
