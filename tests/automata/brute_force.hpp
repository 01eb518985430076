// Small random automata, and the plainest way to answer each question about them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <formic/automata.hpp>

namespace formic::testing {

using namespace formic::automata;

/// Every input vector spelt out, and one more state for where there is no arc.
struct Spelt {
    explicit Spelt(const Automaton& automaton);

    /// The state's own output, and then one for each input.
    [[nodiscard]] std::vector<std::string> outputs(Index state, const std::vector<Index>& word) const;
    [[nodiscard]] Index size() const { return static_cast<Index>(own.size() - 1); }

    Index initial = none;
    std::vector<std::string> letters;
    std::vector<std::string> own;
    std::vector<std::vector<Index>> next;
    std::vector<std::vector<std::string>> output;
};

bool stands_for(const std::string& input, const std::string& letter);
std::vector<std::vector<Index>> all_words(std::size_t letters, std::size_t length);
/// The length of a shortest word that tells the states apart.
std::optional<std::size_t> separation(const Spelt& a, Index p, const Spelt& b, Index q);
/// The arcs that lead elsewhere under this renaming, or nothing if more than their targets differs.
std::optional<std::size_t> arcs_astray(const Spelt& a, const Spelt& b, const std::vector<Index>& renaming);
/// The least of that over all renamings.
std::optional<std::size_t> fewest_astray(const Spelt& a, const Spelt& b);
bool nfa_accepts(const Automaton& nfa, const std::vector<Index>& word);

struct Shape {
    Kind kind = Kind::Mealy;
    bool cubes = false;
    bool partial = false;
};

class Maker {
public:
    explicit Maker(unsigned seed) : random_(seed) {}

    Index below(std::size_t bound) { return static_cast<Index>(random_() % bound); }
    /// One in `rarity` outputs is not the usual one. With cubes there are `width` bits, else as many letters.
    Automaton machine(Shape shape, Index states, Index width = 2, Index rarity = 3);
    Automaton nfa(Index states);
    /// The same with its states and arcs in another order.
    Automaton shuffled(const Automaton& automaton);
    Automaton with_transfers(const Automaton& automaton, Index count);

private:
    void add_cubes(std::string cube, std::vector<std::string>& cubes);

    std::mt19937 random_;
};

/// Calls `check` for each shape with each of the seeds.
void for_each_shape(unsigned seeds, const std::function<void(Shape, Maker&)>& check);

}  // namespace formic::testing
