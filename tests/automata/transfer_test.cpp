// Transfers, degradation and morphing, against brute force.
#include <algorithm>
#include <array>
#include <set>

#include <gmock/gmock.h>

#include "automata/brute_force.hpp"

namespace formic::testing {
namespace {

TEST(Automata, TransferMovesItsInputsAndNothingElse) {
    for_each_shape(30, [](Shape shape, Maker& maker) {
        const Automaton machine = maker.machine(shape, 4, 3);
        Transfer move{maker.below(4), shape.cubes ? "" : machine.inputs[maker.below(3)], maker.below(4)};
        while (shape.cubes && move.input.size() < 3) move.input += "01--"[maker.below(4)];
        Spelt expected(machine);
        bool has_arc = false;
        for (Index letter = 0; letter < expected.letters.size(); ++letter) {
            Index& next = expected.next[move.from][letter];
            if (next == expected.size() || !stands_for(move.input, expected.letters[letter])) continue;
            next = move.to;
            has_arc = true;
        }
        const Result<Automaton> moved = transfer(machine, {move});
        ASSERT_EQ(static_cast<bool>(moved), has_arc);
        if (!moved) return;
        EXPECT_TRUE(partitions(*moved)) << "its arcs must still agree";
        EXPECT_EQ(Spelt(*moved).next, expected.next);
        EXPECT_TRUE(shape.kind != Kind::Mealy || Spelt(*moved).output == expected.output);
    });
}

void expect_share(const Share& share, const Spelt& a, const Spelt& b, std::size_t length) {
    const std::vector<std::vector<Index>> words = all_words(a.letters.size(), length);
    const auto agreeing = std::count_if(words.begin(), words.end(), [&](const std::vector<Index>& word) {
        return a.outputs(a.initial, word) == b.outputs(b.initial, word);
    });
    EXPECT_EQ(share.agreeing, std::to_string(agreeing));
    EXPECT_EQ(share.words, std::to_string(words.size()));
    EXPECT_DOUBLE_EQ(share.value, static_cast<double>(agreeing) / static_cast<double>(words.size()));
}

TEST(Automata, DegradationCountsTheWordsThatAgree) {
    for_each_shape(15, [](Shape shape, Maker& maker) {
        const Automaton a = maker.machine(shape, 4);
        const Automaton b = maker.below(4) == 0 ? maker.machine(shape, 3) : maker.with_transfers(a, 2);
        const std::size_t longest = shape.cubes ? 3 : 5;
        const std::vector<Share> shares = *degradation(a, b, longest);
        ASSERT_EQ(shares.size(), longest + 1);
        for (std::size_t length = 0; length <= longest; ++length)
            expect_share(shares[length], Spelt(a), Spelt(b), length);
    });
}

TEST(Automata, RankingGivesEachTransferItsFirstShowing) {
    for_each_shape(8, [](Shape shape, Maker& maker) {
        const Automaton machine = maker.machine(shape, shape.cubes ? 3 : 4);
        const Spelt spelt(machine);
        const std::vector<RankedTransfer> all = *rank_transfers(machine, 1000);
        EXPECT_TRUE(shape.cubes || all.size() == 3 * machine.arcs.size());
        std::vector<std::pair<std::size_t, double>> order;
        for (const auto& [move, length, share] : all) {
            const Spelt faulty(*transfer(machine, {move}));
            ASSERT_EQ(length, separation(spelt, spelt.initial, faulty, faulty.initial));
            if (length) expect_share(share, spelt, faulty, *length);
            order.emplace_back(length.value_or(1000), share.value);
        }
        EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
        const std::vector<RankedTransfer> few = *rank_transfers(machine, 5);
        ASSERT_EQ(few.size(), std::min<std::size_t>(5, all.size()));
        for (std::size_t i = 0; i < few.size(); ++i)
            EXPECT_EQ(std::pair(few[i].length.value_or(1000), few[i].share.value), order[i]);
    });
}

TEST(Automata, MorphFindsTheFewestTransfersOrSaysWhyNot) {
    for_each_shape(40, [](Shape shape, Maker& maker) {
        Automaton a = maker.machine(shape, 1 + maker.below(5), 2, 8);
        Automaton b = maker.below(4) == 0 ? maker.machine(shape, static_cast<Index>(a.states.size()), 2, 8)
                                          : maker.with_transfers(a, maker.below(10));
        a.states.front().initial = b.states.front().initial = maker.below(2) == 0;
        b = maker.shuffled(b);
        const std::optional<std::size_t> fewest = fewest_astray(Spelt(a), Spelt(b));
        for (const std::uint64_t steps :
             {Budget{}.steps, std::uint64_t{1}, std::uint64_t{maker.below(600)}}) {
            const Morph found = *morph(a, b, {.steps = steps});
            ASSERT_EQ(found.obstacle.empty(), fewest.has_value());
            if (!fewest) return;
            EXPECT_EQ(arcs_astray(Spelt(*transfer(a, found.transfers)), Spelt(b), found.counterparts), 0U);
            EXPECT_LE(found.at_least, *fewest);
            EXPECT_TRUE(steps != Budget{}.steps ||
                        (found.at_least == *fewest && found.transfers.size() == *fewest));
        }
    });
}

TEST(Automata, MorphUndoesAFewTransfersInALargeMachine) {
    Maker maker(7);
    const Automaton a = maker.machine({}, 60, 4);
    const Morph found = *morph(a, maker.shuffled(maker.with_transfers(a, 5)));
    EXPECT_EQ(found.transfers.size(), 5U);
    EXPECT_EQ(found.at_least, 5U);
}

TEST(Automata, MorphStaysCloseWhenItsBudgetIsFarTooSmall) {
    Maker maker(7);
    const Automaton a = maker.machine({}, 2000, 4);
    EXPECT_EQ(morph(a, maker.shuffled(a), {.steps = 1})->transfers.size(), 0U);
    EXPECT_LE(morph(a, maker.shuffled(maker.with_transfers(a, 5)), {.steps = 1})->transfers.size(), 50U);
}

// A machine with 3 states and 2 inputs has a digit in base 6 for each arc: twice its target, plus its output.
constexpr std::array<Index, 7> powers_of_six{1, 6, 36, 216, 1296, 7776, 46'656};

Automaton machine_numbered(Index code) {
    Automaton machine{Kind::Mealy, std::vector<State>(3), {"a", "b"}, {"0", "1"}};
    for (Index at = 0; at < 6; ++at, code /= 6)
        machine.arcs.push_back({at / 2, at % 2, code % 6 / 2, code % 2});
    return machine;
}

// Renaming states, inputs or the outputs of one input changes none of the answers.
std::set<Index> renamings_of(const Automaton& machine) {
    std::set<Index> codes;
    std::array<Index, 3> states{0, 1, 2};
    do {
        for (Index swaps = 0; swaps < 8; ++swaps) {
            Index code = 0;
            for (const Arc& arc : machine.arcs) {
                const Index output = (arc.output ^ (swaps >> (1 + arc.input))) & 1U;
                code += (2 * states[arc.to] + output) *
                        powers_of_six[2 * states[arc.from] + ((arc.input ^ swaps) & 1U)];
            }
            codes.insert(code);
        }
    } while (std::next_permutation(states.begin(), states.end()));
    return codes;
}

// Whether transfers of this many different arcs, from `first` on, can make `changed` isomorphic to `machine`.
bool can_return(const Automaton& machine, const Automaton& changed, Index transfers, Index first = 0) {
    if (transfers == 0) return isomorphism(machine, changed)->has_value();
    for (Index at = first; at < 6; ++at) {
        const Arc& arc = machine.arcs[at];
        for (const Index shift : {1, 2}) {
            const Transfer move{arc.from, machine.inputs[arc.input], (arc.to + shift) % 3};
            if (can_return(machine, *transfer(changed, {move}), transfers - 1, at + 1)) return true;
        }
    }
    return false;
}

TEST(Automata, CountsOfAllMachinesWithThreeStates) {
    std::array<std::size_t, 3>
        counts{};  // The minimal ones, and those that can return in 1 and in 2 transfers.
    std::vector<bool> counted(powers_of_six.back());
    for (Index code = 0; code < counted.size(); ++code) {
        if (counted[code]) continue;
        const Automaton machine = machine_numbered(code);
        const std::set<Index> alike = renamings_of(machine);
        for (const Index each : alike) counted[each] = true;
        if (partitions(machine)->back().classes.back() != 2) continue;
        for (Index transfers = 0; transfers < 3; ++transfers)
            counts[transfers] += can_return(machine, machine, transfers) ? alike.size() : 0;
    }
    EXPECT_THAT(counts, ::testing::ElementsAre(35'640, 0, 864));
}

}  // namespace
}  // namespace formic::testing
