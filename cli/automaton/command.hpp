// `formic automaton`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"

namespace formic::cli {

struct AutomatonCommand {
    enum class Verb : std::uint8_t {
        Minimize,
        Equivalent,
        Isomorphic,
        Determinize,
        Run,
        Partitions,
        Transfer,
        Degradation,
        Morph
    };

    Verb verb = Verb::Minimize;
    std::string first;
    std::optional<std::string> second;
    std::optional<std::string> output;  ///< A file, or `-` for standard output.
    std::vector<std::string> word;
    std::vector<std::array<std::string, 3>> moves;  ///< A state, an input and the new target.
    std::optional<std::uint64_t> length;
    std::optional<std::uint64_t> top;
    std::optional<std::uint64_t> max_states;
    std::optional<std::uint64_t> max_steps;
    std::optional<std::uint64_t> max_combinations;
    std::optional<std::uint64_t> effort;
    bool ignore_initial = false;
    bool json = false;
};

Exit execute(const AutomatonCommand& command);

}  // namespace formic::cli
