#include "automata/brute_force.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <gtest/gtest.h>

namespace formic::testing {

bool stands_for(const std::string& input, const std::string& letter) {
    return std::equal(input.begin(), input.end(), letter.begin(), letter.end(),
                      [](char x, char y) { return x == y || x == '-'; });
}

std::vector<std::vector<Index>> all_words(std::size_t letters, std::size_t length) {
    if (length == 0) return {{}};
    std::vector<std::vector<Index>> words;
    for (const std::vector<Index>& shorter : all_words(letters, length - 1)) {
        for (Index letter = 0; letter < letters; ++letter) words.emplace_back(shorter).push_back(letter);
    }
    return words;
}

Spelt::Spelt(const Automaton& automaton) : letters(automaton.inputs) {
    if (automaton.input_bits > 0) {
        letters.clear();
        for (const std::vector<Index>& bits : all_words(2, automaton.input_bits)) {
            letters.emplace_back();
            for (const Index bit : bits) letters.back() += bit == 0 ? '0' : '1';
        }
    }
    const bool accepts = automaton.kind == Kind::Dfa;
    for (const State& state : automaton.states) {
        if (state.initial) initial = static_cast<Index>(own.size());
        own.push_back(accepts                ? (state.accepting ? "accept" : "reject")
                      : state.output == none ? ""
                                             : automaton.outputs[state.output]);
    }
    own.emplace_back(accepts ? "reject" : automaton.kind == Kind::Moore ? "(unspecified)" : "");
    next.assign(own.size(), std::vector(letters.size(), size()));
    output.assign(own.size(), std::vector<std::string>(letters.size(), accepts ? "reject" : "(unspecified)"));
    for (const Arc& arc : automaton.arcs) {
        for (Index letter = 0; letter < letters.size(); ++letter) {
            if (!stands_for(automaton.inputs[arc.input], letters[letter])) continue;
            next[arc.from][letter] = arc.to;
            output[arc.from][letter] =
                automaton.kind == Kind::Mealy ? automaton.outputs[arc.output] : own[arc.to];
        }
    }
}

std::vector<std::string> Spelt::outputs(Index state, const std::vector<Index>& word) const {
    std::vector<std::string> all{own[state]};
    for (const Index letter : word) {
        all.push_back(output[state][letter]);
        state = next[state][letter];
    }
    return all;
}

std::optional<std::size_t> separation(const Spelt& a, Index p, const Spelt& b, Index q) {
    if (a.own[p] != b.own[q]) return 0;
    std::set<std::pair<Index, Index>> seen{{p, q}};
    std::vector<std::pair<Index, Index>> pairs{{p, q}};
    for (std::size_t length = 1; !pairs.empty(); ++length) {
        for (const auto& [x, y] : std::exchange(pairs, {})) {
            if (a.output[x] != b.output[y]) return length;
            for (Index letter = 0; letter < a.letters.size(); ++letter) {
                const std::pair after(a.next[x][letter], b.next[y][letter]);
                if (seen.insert(after).second) pairs.push_back(after);
            }
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> arcs_astray(const Spelt& a, const Spelt& b, const std::vector<Index>& renaming) {
    const bool arcs_have_outputs = a.own.back().empty();
    const bool cubes = a.letters.front().starts_with('0');
    std::set<std::vector<std::string>> astray;
    for (Index p = 0; p < a.size(); ++p) {
        const Index q = renaming[p];
        if (a.own[p] != b.own[q] || (p == a.initial) != (q == b.initial)) return std::nullopt;
        if (arcs_have_outputs && a.output[p] != b.output[q]) return std::nullopt;
        for (Index letter = 0; letter < a.letters.size(); ++letter) {
            const Index x = a.next[p][letter];
            const Index y = b.next[q][letter];
            if ((x == a.size()) != (y == b.size())) return std::nullopt;
            if (x == a.size() || renaming[x] == y) continue;
            // Input vectors that do the same before and after are one arc.
            astray.insert({std::to_string(p), std::to_string(x), std::to_string(y),
                           cubes ? a.output[p][letter] : a.letters[letter]});
        }
    }
    return astray.size();
}

std::optional<std::size_t> fewest_astray(const Spelt& a, const Spelt& b) {
    std::optional<std::size_t> fewest;
    if (a.size() != b.size()) return fewest;
    std::vector<Index> renaming(a.size());
    std::iota(renaming.begin(), renaming.end(), 0);
    do {
        const std::optional<std::size_t> count = arcs_astray(a, b, renaming);
        if (count && (!fewest || *count < *fewest)) fewest = count;
    } while (std::next_permutation(renaming.begin(), renaming.end()));
    return fewest;
}

bool nfa_accepts(const Automaton& nfa, const std::vector<Index>& word) {
    std::set<std::pair<Index, std::size_t>> seen;
    const std::function<bool(Index, std::size_t)> accepts = [&](Index state, std::size_t read) {
        if (!seen.emplace(state, read).second) return false;
        return (read == word.size() && nfa.states[state].accepting) ||
               std::any_of(nfa.arcs.begin(), nfa.arcs.end(), [&](const Arc& arc) {
                   if (arc.from != state) return false;
                   if (arc.input == none) return accepts(arc.to, read);
                   return read < word.size() && arc.input == word[read] && accepts(arc.to, read + 1);
               });
    };
    for (Index state = 0; state < nfa.states.size(); ++state) {
        if (nfa.states[state].initial && accepts(state, 0)) return true;
    }
    return false;
}

void Maker::add_cubes(std::string cube, std::vector<std::string>& cubes) {
    const Index bit = below(cube.size());
    if (cube[bit] != '-' || below(5) == 0) {
        cubes.push_back(cube);
        return;
    }
    for (const char value : {'0', '1'}) {
        cube[bit] = value;
        add_cubes(cube, cubes);
    }
}

Automaton Maker::machine(Shape shape, Index states, Index width, Index rarity) {
    Automaton made{shape.kind, {}, {}, {"0", "1"}, {}, shape.cubes ? width : 0};
    for (Index letter = 0; letter < width && !shape.cubes; ++letter)
        made.inputs.emplace_back(1, 'a' + letter);
    const auto pick_output = [&](Kind kind) {
        return shape.kind != kind ? none : below(rarity) == 0 ? 1 : 0;
    };
    for (Index from = 0; from < states; ++from) {
        made.states.push_back(
            {"s" + std::to_string(from), pick_output(Kind::Moore), from == 0, pick_output(Kind::Dfa) == 1});
        const auto first = static_cast<Index>(shape.cubes ? made.inputs.size() : 0);
        if (shape.cubes) add_cubes(std::string(width, '-'), made.inputs);
        for (Index input = first, end = static_cast<Index>(made.inputs.size()); input < end; ++input) {
            if (shape.partial && below(5) == 0) continue;
            Arc arc{from, input, below(states), pick_output(Kind::Mealy)};
            made.arcs.push_back(arc);
            if (!shape.cubes || below(4) > 0) continue;
            std::string overlapping = made.inputs[input];
            std::replace(overlapping.begin(), overlapping.end(), '-', '1');
            arc.input = static_cast<Index>(made.inputs.size());
            made.inputs.push_back(overlapping);
            made.arcs.push_back(arc);
        }
    }
    return made;
}

Automaton Maker::nfa(Index states) {
    Automaton made{Kind::Nfa, {}, {"a", "b"}};
    for (Index state = 0; state < states; ++state)
        made.states.push_back(
            {"q" + std::to_string(state), none, state == 0 || below(5) == 0, below(3) == 0});
    for (Index count = below(3 * states + 1); count > 0; --count)
        made.arcs.push_back({below(states), below(6) == 0 ? none : below(2), below(states)});
    return made;
}

Automaton Maker::shuffled(const Automaton& automaton) {
    std::vector<Index> places(automaton.states.size());
    std::iota(places.begin(), places.end(), 0);
    std::shuffle(places.begin(), places.end(), random_);
    Automaton made = automaton;
    for (Index state = 0; state < places.size(); ++state)
        made.states[places[state]] = automaton.states[state];
    for (Arc& arc : made.arcs)
        arc = {places[arc.from], arc.input, arc.to == none ? none : places[arc.to], arc.output};
    std::shuffle(made.arcs.begin(), made.arcs.end(), random_);
    return made;
}

Automaton Maker::with_transfers(const Automaton& automaton, Index count) {
    std::vector<Transfer> transfers;
    while (transfers.size() < count && !automaton.arcs.empty()) {
        const Arc& arc = automaton.arcs[below(automaton.arcs.size())];
        transfers.push_back({arc.from, automaton.inputs[arc.input], below(automaton.states.size())});
    }
    return *transfer(automaton, transfers);
}

void for_each_shape(unsigned seeds, const std::function<void(Shape, Maker&)>& check) {
    const std::vector<Shape> complete{{Kind::Mealy}, {Kind::Mealy, true}, {Kind::Moore}, {Kind::Dfa}};
    for (unsigned seed = 0; seed < 8 * seeds && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Shape shape = complete[seed % 4];
        shape.partial = seed % 8 >= 4;
        Maker maker(seed);
        check(shape, maker);
    }
}

}  // namespace formic::testing
