#pragma once

#include <string>

#include <gtest/gtest.h>

#include "formats/files.hpp"
#include "tools/automaton_files/files.hpp"

namespace formic::testing {

using automaton_files::Format;

inline Result<automata::Automaton> read_automaton(const std::string& text, Format format) {
    automaton_files::Doubts doubts;
    return automaton_files::read(*formats::decode_file("f", text), format, doubts);
}

/// What is read back is the same machine, with the same names.
inline void expect_round_trip(const automata::Automaton& automaton, Format format) {
    const std::string text = *automaton_files::write(automaton, format);
    const Result<automata::Automaton> again = read_automaton(text, format);
    ASSERT_TRUE(again) << again.error().message() << '\n' << text;
    EXPECT_EQ(again->input_bits, automaton.input_bits);
    ASSERT_TRUE(automata::isomorphism(automaton, *again)->has_value()) << text;
    for (const automata::State& state : automaton.states) {
        bool found = false;
        for (const automata::State& other : again->states) found = found || other.name == state.name;
        EXPECT_TRUE(found) << state.name << '\n' << text;
    }
}

}  // namespace formic::testing
