// Running, minimising and determinising, against brute force.
#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "automata/brute_force.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

Word word_of(const std::vector<std::string>& letters, const std::vector<Index>& word) {
    Word names;
    for (const Index letter : word) names.push_back(letters[letter]);
    return names;
}

TEST(Automata, RunGivesTheOutputsOfEachWord) {
    for_each_shape(10, [](Shape shape, Maker& maker) {
        const Automaton machine = maker.machine(shape, 4);
        const Spelt spelt(machine);
        for (const std::vector<Index>& word : all_words(spelt.letters.size(), shape.cubes ? 2 : 3)) {
            const auto steps = run(machine, word_of(spelt.letters, word));
            const std::vector<std::string> expected = spelt.outputs(spelt.initial, word);
            ASSERT_EQ(static_cast<bool>(steps), expected.back() != "(unspecified)");
            for (std::size_t i = 0; steps && i < expected.size(); ++i)
                EXPECT_EQ((*steps)[i].output, expected[i]);
        }
    });
}

std::set<Index> reachable_states(const Spelt& spelt) {
    std::vector<Index> queue{spelt.initial};
    std::set<Index> seen{spelt.initial};
    for (std::size_t i = 0; i < queue.size(); ++i) {
        for (const Index to : spelt.next[queue[i]]) {
            if (seen.insert(to).second) queue.push_back(to);
        }
    }
    return seen;
}

void check_minimal(const Automaton& machine) {
    const Spelt spelt(machine);
    const auto result = minimize(machine);
    const bool is_complete = std::none_of(
        spelt.next.begin(), spelt.next.end() - 1,
        [&](const std::vector<Index>& row) { return std::count(row.begin(), row.end(), spelt.size()) > 0; });
    if (!is_complete && machine.kind != Kind::Dfa) {
        ASSERT_FALSE(result);
        EXPECT_THAT(result.error().message(), HasSubstr("incompletely specified"));
        return;
    }
    const Spelt minimal(result->automaton);
    EXPECT_EQ(separation(spelt, spelt.initial, minimal, minimal.initial), std::nullopt);
    std::set<Index> reachable = reachable_states(spelt);
    const bool lacks_arcs = reachable.erase(spelt.size()) > 0;
    EXPECT_EQ(result->reachable, reachable.size());
    std::set<Index> used;
    for (Index state = 0; state < spelt.size(); ++state) {
        const Index merged = result->new_states[state];
        const bool is_needless = lacks_arcs && !separation(spelt, state, spelt, spelt.size()) &&
                                 separation(spelt, spelt.initial, spelt, spelt.size());
        ASSERT_EQ(merged == none, !reachable.contains(state) || is_needless);
        if (merged == none) continue;
        EXPECT_EQ(separation(spelt, state, minimal, merged), std::nullopt);
        used.insert(merged);
    }
    EXPECT_EQ(used.size(), minimal.size());
    for (Index p = 0; p < minimal.size(); ++p) {
        for (Index q = 0; q < p; ++q) EXPECT_TRUE(separation(minimal, p, minimal, q));
    }
}

TEST(Automata, MinimizeKeepsOneStateOfEachReachableClass) {
    for_each_shape(
        60, [](Shape shape, Maker& maker) { check_minimal(maker.machine(shape, 1 + maker.below(7))); });
}

// With rare outputs and mostly one way to go, the states come apart a few at a time.
TEST(Automata, MinimizeSplitsSlowMachines) {
    for_each_shape(25, [](Shape shape, Maker& maker) {
        if (shape.partial && shape.kind != Kind::Dfa) return;
        const Index half = 6 + maker.below(8);
        Automaton machine = maker.machine({shape.kind, shape.cubes}, half, 2, 12);
        for (Index state = 0; state < half; ++state) {
            machine.states.push_back(machine.states[state]);
            machine.states.back().initial = false;
        }
        const Index jumper = maker.below(half);
        std::vector<Arc> arcs;
        for (const Arc& arc : machine.arcs) {
            if (shape.partial && arc.input == 1 && arc.from != jumper) continue;
            const Index to = arc.from == jumper ? arc.to : (arc.from + 1) % half;
            for (const Index copy : {0U, half})
                arcs.push_back({arc.from + copy, arc.input, to + (to == 0 ? half - copy : copy), arc.output});
        }
        machine.arcs = arcs;
        check_minimal(maker.shuffled(machine));
    });
}

TEST(Automata, MinimizesALongChain) {
    constexpr Index length = 20'000;
    Automaton chain{Kind::Dfa, std::vector<State>(length), {"a"}};
    for (Index state = 0; state < length; ++state)
        chain.arcs.push_back({state, 0, std::min(state + 1, length - 1)});
    chain.states.front().initial = chain.states[length - 2].accepting = chain.states.back().accepting = true;
    EXPECT_EQ(minimize(chain)->automaton.states.size(), length - 1);
}

TEST(Automata, DeterminizeAndRunAcceptWhatTheNfaAccepts) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        Maker maker(seed);
        const Automaton nfa = maker.nfa(1 + maker.below(5));
        const Automaton dfa = *determinize(nfa);
        ASSERT_EQ(dfa.arcs.size(), 2 * dfa.states.size());
        const Spelt spelt(dfa);
        for (std::size_t length = 0; length <= 4; ++length) {
            for (const std::vector<Index>& word : all_words(2, length)) {
                const std::string expected = nfa_accepts(nfa, word) ? "accept" : "reject";
                ASSERT_EQ(spelt.outputs(spelt.initial, word).back(), expected) << seed;
                ASSERT_EQ(run(nfa, word_of(nfa.inputs, word))->back().output, expected) << seed;
            }
        }
        EXPECT_FALSE(*difference(nfa, dfa));
    }
}

TEST(Automata, DeterminizeStopsAtItsBudget) {
    // The 8th letter from the end is an `a`.
    Automaton nfa{Kind::Nfa, std::vector<State>(9), {"a", "b"}, {}, {{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (Index state = 1; state < 8; ++state)
        nfa.arcs.insert(nfa.arcs.end(), {{state, 0, state + 1}, {state, 1, state + 1}});
    nfa.states.front().initial = nfa.states.back().accepting = true;
    EXPECT_EQ(determinize(nfa, {.states = 256})->states.size(), 256U);
    EXPECT_THAT(determinize(nfa, {.states = 255}).error().message(), HasSubstr("budget of 255 states"));
    EXPECT_THAT(determinize(nfa, {.steps = 1000}).error().message(), HasSubstr("budget of 1000 steps"));
}

TEST(Automata, WideCubesAreNeverSpeltOut) {
    // Each of 100 states tests a bit of its own, so no two input vectors are alike for all of them.
    Automaton machine{Kind::Mealy, std::vector<State>(100), {}, {"0", "1"}, {}, 100};
    for (Index state = 0; state < 100; ++state) {
        for (const char bit : {'0', '1'}) {
            machine.inputs.emplace_back(100, '-')[state] = bit;
            machine.arcs.push_back(
                {state, static_cast<Index>(machine.arcs.size()), (state + 1) % 100, bit == '1' ? 1U : 0U});
        }
    }
    machine.states.front().initial = true;
    EXPECT_EQ(minimize(machine)->automaton.states.size(), 100U);
    const Automaton faulty = *transfer(machine, {{0, machine.inputs[1], 0}});
    EXPECT_THAT((*difference(machine, faulty))->word,
                ::testing::ElementsAre(machine.inputs[1], ::testing::EndsWith(std::string(98, '-'))));
    const Share share = degradation(machine, faulty, 2)->back();
    EXPECT_EQ(share.words, "1606938044258990275541962092341162602522202993782792835301376");
    EXPECT_EQ(share.agreeing, "1205203533194242706656471569255871951891652245337094626476032");
    EXPECT_EQ(share.value, 0.75);
    EXPECT_EQ(morph(machine, faulty)->transfers.size(), 1U);
}

TEST(Automata, RefusesWhatIsNoAutomaton) {
    const Automaton fine{Kind::Mealy, {{"s", none, true}, {"t"}}, {"a"}, {"x"}, {{0, 0, 1, 0}, {1, 0, 0, 0}}};
    const auto refusal = [&](const auto& spoil) {
        Automaton spoilt = fine;
        spoil(spoilt);
        const auto result = minimize(spoilt);
        return result ? "" : result.error().message();
    };
    EXPECT_THAT(refusal([](Automaton& a) { a.arcs[1].to = 2; }), HasSubstr("arc 1 has a state"));
    EXPECT_THAT(refusal([](Automaton& a) { a.arcs[1].input = none; }), HasSubstr("does not exist"));
    EXPECT_THAT(refusal([](Automaton& a) { a.arcs[1].from = 0; }), HasSubstr("two arcs on 'a'"));
    EXPECT_THAT(refusal([](Automaton& a) { a.states[1].initial = true; }), HasSubstr("second initial"));
    EXPECT_THAT(refusal([](Automaton& a) { a = {}; }), HasSubstr("no initial state"));
    EXPECT_THAT(refusal([](Automaton& a) { a.input_bits = 1; }), HasSubstr("the input 'a' is not"));
    EXPECT_THAT(refusal([](Automaton& a) { a.kind = Kind::Nfa; }), HasSubstr("determinize"));
    EXPECT_THAT(run(fine, {"b"}).error().message(), HasSubstr("no input 'b'"));
}

}  // namespace
}  // namespace formic::testing
