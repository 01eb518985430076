// Mealy and Moore machines, DFAs and NFAs. CMake: formic::automata. docs/automata.md defines the terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <formic/result.hpp>

namespace formic::automata {

/// A position in an automaton's `states`, `inputs` or `outputs`.
using Index = std::uint32_t;
inline constexpr Index none = UINT32_MAX;

enum class Kind : std::uint8_t { Mealy, Moore, Dfa, Nfa };

struct State {
    std::string name;
    Index output = none;     ///< In a Moore machine.
    bool initial = false;    ///< Only an NFA may have several.
    bool accepting = false;  ///< In a DFA or an NFA.
};

struct Arc {
    Index from;
    Index input;          ///< `none` in an NFA reads no letter.
    Index to;             ///< `none` in a Mealy machine leaves the next state unspecified.
    Index output = none;  ///< In a Mealy machine.
};

/// Plain data, which every function checks. Two automata share an input or an output if its name is the same.
struct Automaton {
    Kind kind = Kind::Mealy;
    std::vector<State> states{};
    std::vector<std::string> inputs{};
    std::vector<std::string> outputs{};
    std::vector<Arc> arcs{};
    /// Above 0, each input of a Mealy machine is a cube of this many `0`, `1` and `-`, and cubes may overlap.
    /// In an output made of those characters, `-` is then an unspecified bit.
    std::uint32_t input_bits = 0;
};

/// Where a function gives up.
struct Budget {
    std::uint64_t states = 1'000'000;   ///< Sets or pairs of states, and nodes for cubes: this bounds memory.
    std::uint64_t steps = 200'000'000;  ///< About one for each look at an arc: this bounds time.
};

/// The names of inputs, or cubes.
using Word = std::vector<std::string>;

struct Step {
    std::vector<Index> states;  ///< One, but any number in an NFA and none after a missing arc.
    std::string output;         ///< `accept` or `reject` in a DFA or an NFA.
};

/// The start, and then a step for each input.
Result<std::vector<Step>> run(const Automaton& automaton, const Word& word, const Budget& budget = {});

/// The subset construction. Its result has every arc. Any other kind than an NFA is returned as it is.
Result<Automaton> determinize(const Automaton& automaton, const Budget& budget = {});

struct Minimized {
    Automaton automaton;
    std::vector<Index> new_states;  ///< What each state has become, or `none` if it was dropped.
    std::size_t reachable = 0;
};

/// Drops unreachable states and merges equivalent ones. Refuses an incompletely specified machine and an NFA.
Result<Minimized> minimize(const Automaton& automaton, const Budget& budget = {});

struct Difference {
    Word word;
    std::string output_of_a;  ///< At the end of the word.
    std::string output_of_b;
};

/// A shortest word that tells the two apart. There is none if they are equivalent.
Result<std::optional<Difference>> difference(const Automaton& a, const Automaton& b,
                                             const Budget& budget = {});

/// For each state of `a`, its counterpart in `b`. Initial states correspond; the two may both have none.
Result<std::optional<std::vector<Index>>> isomorphism(const Automaton& a, const Automaton& b,
                                                      const Budget& budget = {});

/// The table Pk: states share a class if no word of up to `k` inputs tells them apart.
struct Partition {
    std::size_t k = 0;
    std::vector<Index> classes;  ///< For each state. Classes are numbered as they first occur.
};

/// From P1, or P0 where states have outputs, to the last table in which something splits.
Result<std::vector<Partition>> partitions(const Automaton& automaton, const Budget& budget = {});
/// The tables of the union, in which the states of `b` follow those of `a`.
Result<std::vector<Partition>> partitions(const Automaton& a, const Automaton& b, const Budget& budget = {});

/// Points an arc at another state. It keeps its input and its output.
struct Transfer {
    Index from;
    std::string input;  ///< A name, or cubes with `|` between them.
    Index to;
};

Result<Automaton> transfer(const Automaton& automaton, const std::vector<Transfer>& transfers,
                           const Budget& budget = {});

/// Of all the words of one length, those on which two machines agree throughout. The counts are decimal.
struct Share {
    std::string agreeing;
    std::string words;
    double value = 1;
};

/// The share for each length from 0 to `length`.
Result<std::vector<Share>> degradation(const Automaton& a, const Automaton& b, std::size_t length,
                                       const Budget& budget = {});

struct RankedTransfer {
    Transfer transfer;
    std::optional<std::size_t> length;  ///< Of the shortest word that shows it, if one does.
    Share share;                        ///< At that length.
};

/// The first `count` of all single transfers: those that show soonest, and among them on the most words.
Result<std::vector<RankedTransfer>> rank_transfers(const Automaton& automaton, std::size_t count,
                                                   const Budget& budget = {});

struct Morph {
    std::string obstacle;  ///< Why no transfers will do. Empty if some will.
    std::vector<Transfer> transfers;
    std::vector<Index> counterparts;  ///< The isomorphism once they are made.
    std::size_t at_least = 0;         ///< No fewer will do. Below their number if the budget ran out.
};

/// The fewest transfers that make `a` isomorphic to `b`, as far as the budget allows.
Result<Morph> morph(const Automaton& a, const Automaton& b, const Budget& budget = {});

}  // namespace formic::automata
