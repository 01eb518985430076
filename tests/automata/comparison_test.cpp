// Equivalence, isomorphism and the Pk tables, against brute force.
#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include <gmock/gmock.h>

#include "automata/brute_force.hpp"

namespace formic::testing {
namespace {

// The first or the last letter that each input stands for.
std::vector<Index> instance_of(const Word& word, const Spelt& spelt, char open_bit) {
    std::vector<Index> letters;
    for (std::string input : word) {
        std::replace(input.begin(), input.end(), '-', open_bit);
        letters.push_back(static_cast<Index>(std::find(spelt.letters.begin(), spelt.letters.end(), input) -
                                             spelt.letters.begin()));
    }
    return letters;
}

TEST(Automata, DifferenceIsAShortestWordThatTellsThemApart) {
    for_each_shape(80, [](Shape shape, Maker& maker) {
        const Automaton a = maker.machine(shape, 1 + maker.below(9), shape.cubes ? 3 : 2, 6);
        const Automaton b = maker.shuffled(maker.with_transfers(a, maker.below(4)));
        const Spelt x(a);
        const Spelt y(b);
        const std::optional<Difference> found = *difference(a, b);
        ASSERT_EQ(found ? std::optional(found->word.size()) : std::nullopt,
                  separation(x, x.initial, y, y.initial));
        if (!found) return;
        EXPECT_NE(found->output_of_a, found->output_of_b);
        for (const char open_bit : {'0', '1'}) {
            const std::vector<Index> word = instance_of(found->word, x, open_bit);
            EXPECT_EQ(x.outputs(x.initial, word).back(), found->output_of_a);
            EXPECT_EQ(y.outputs(y.initial, word).back(), found->output_of_b);
        }
    });
}

TEST(Automata, MachinesOfDifferentKindsAreComparedWhereThatMeansSomething) {
    const Automaton moore{
        Kind::Moore, {{"off", 0, true}, {"on", 1}}, {"1"}, {"dark", "lit"}, {{0, 0, 1}, {1, 0, 0}}};
    Automaton mealy{
        Kind::Mealy, {{"a", none, true}, {"b"}}, {"1"}, {"lit", "dark"}, {{0, 0, 1, 0}, {1, 0, 0, 1}}};
    EXPECT_FALSE(*difference(moore, mealy));
    EXPECT_FALSE(isomorphism(moore, mealy));
    EXPECT_FALSE(difference(mealy, Maker(0).nfa(2)));
    mealy.input_bits = 1;
    EXPECT_FALSE(*difference(moore, mealy));
    mealy.input_bits = 0;
    mealy.inputs = {"push"};
    EXPECT_THAT(difference(moore, mealy).error().message(),
                ::testing::HasSubstr("only the second has the input 'push'"));
}

TEST(Automata, IsomorphismIsFoundExactlyIfARenamingFits) {
    for_each_shape(60, [](Shape shape, Maker& maker) {
        Automaton a = maker.machine(shape, 1 + maker.below(5), 1 + maker.below(2), 8);
        a.states.front().initial = maker.below(2) == 0;
        const Automaton b = maker.shuffled(maker.with_transfers(a, maker.below(3)));
        const std::optional<std::vector<Index>> found = *isomorphism(a, b);
        ASSERT_EQ(found.has_value(), fewest_astray(Spelt(a), Spelt(b)) == 0U);
        if (!found) return;
        EXPECT_EQ(std::set(found->begin(), found->end()).size(), a.states.size());
        EXPECT_EQ(arcs_astray(Spelt(a), Spelt(b), *found), 0U);
    });
}

std::set<std::tuple<Index, Index, Index>> facts_of(const Automaton& nfa, const std::vector<Index>& renaming) {
    std::set<std::tuple<Index, Index, Index>> facts;
    for (const Arc& arc : nfa.arcs) facts.emplace(renaming[arc.from], arc.input, renaming[arc.to]);
    for (Index state = 0; state < renaming.size(); ++state)
        facts.emplace(none, renaming[state],
                      (nfa.states[state].initial ? 2 : 0) + (nfa.states[state].accepting ? 1 : 0));
    return facts;
}

TEST(Automata, IsomorphismOfNfas) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        Maker maker(seed);
        const Automaton a = maker.nfa(4);
        Automaton b = maker.shuffled(a);
        if (!b.arcs.empty() && seed % 2 == 0) b.arcs.front().to = maker.below(4);
        std::vector<Index> renaming{0, 1, 2, 3};
        const auto wanted = facts_of(b, renaming);
        bool exists = false;
        do {
            exists = exists || facts_of(a, renaming) == wanted;
        } while (std::next_permutation(renaming.begin(), renaming.end()));
        const std::optional<std::vector<Index>> found = *isomorphism(a, b);
        ASSERT_EQ(found.has_value(), exists) << seed;
        EXPECT_TRUE(!found || facts_of(a, *found) == wanted) << seed;
    }
}

// All states of such rings look alike, so only the search can tell.
TEST(Automata, IsomorphismBacktracksWithinItsBudget) {
    const auto rings = [](const std::vector<Index>& sizes) {
        Automaton made{Kind::Dfa, {}, {"a"}};
        for (const Index size : sizes) {
            const auto first = static_cast<Index>(made.states.size());
            made.states.resize(first + size);
            for (Index i = 0; i < size; ++i) made.arcs.push_back({first + i, 0, first + (i + 1) % size});
        }
        return made;
    };
    EXPECT_TRUE(*isomorphism(rings({3, 6, 4}), Maker(1).shuffled(rings({4, 3, 6}))));
    EXPECT_FALSE(*isomorphism(rings({3, 3, 6}), rings({3, 3, 3, 3})));
    EXPECT_THAT(isomorphism(rings({3, 3, 6}), rings({3, 3, 3, 3}), {.steps = 50}).error().message(),
                ::testing::HasSubstr("budget of 50 steps"));
}

TEST(Automata, PartitionsGroupTheStatesThatNoWordOfTheirLengthTellsApart) {
    for_each_shape(30, [](Shape shape, Maker& maker) {
        const Automaton a = maker.machine(shape, 1 + maker.below(5), 2, 5);
        const Automaton b = maker.machine(shape, maker.below(4), 2, 5);
        const std::vector<Partition> tables = b.states.empty() ? *partitions(a) : *partitions(a, b);
        const std::vector<Spelt> spelt{Spelt(a), Spelt(b)};
        const Index split = spelt[0].size();
        std::size_t last = shape.kind == Kind::Mealy ? 1 : 0;
        EXPECT_EQ(tables.front().k, last);
        for (Index p = 0; p < split + spelt[1].size(); ++p) {
            for (Index q = 0; q < p; ++q) {
                const std::optional<std::size_t> length =
                    separation(spelt[p < split ? 0 : 1], p < split ? p : p - split, spelt[q < split ? 0 : 1],
                               q < split ? q : q - split);
                last = std::max(last, length.value_or(0));
                for (const Partition& table : tables)
                    EXPECT_EQ(table.classes[p] == table.classes[q], !length || *length > table.k);
            }
        }
        EXPECT_EQ(tables.back().k, last);
    });
}

}  // namespace
}  // namespace formic::testing
