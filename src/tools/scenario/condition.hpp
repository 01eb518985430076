// The expressions under `always` and `until`, compiled.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/onlooker.hpp"
#include "program/program_data.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

/// It reads the world by names, so it can outlast the versions of the behaviours that it was compiled for.
struct Condition {
    /// What one of the program's variables must hold: agents, the time, or else a global.
    struct Input {
        Text name;
        std::optional<AgentRef> who;
        bool is_time = false;
    };

    Text text;
    Program program;  ///< As `compiler::Onlooker` describes.
    std::vector<Input> inputs;
    std::vector<Text> kinds;  ///< Those that it names.
    std::vector<std::uint32_t> state_remotes;
    std::map<std::uint32_t, compiler::Onlooker::Round> rounds;
};

/// Where a condition finds what it reads, among the behaviours of a world.
struct ConditionSources {
    struct Source {
        std::size_t behavior;
        std::uint32_t index;  ///< Of a variable, or a state.
    };

    std::vector<std::vector<Source>> remotes;     ///< In step with the program's.
    std::vector<std::vector<std::size_t>> kinds;  ///< In step with its `kinds_asked`.
    std::vector<std::optional<Source>> globals;   ///< In step with `Condition::inputs`.
};

/// Follows `renamed_from`. The errors are in the condition's text, at what the behaviours lack.
Result<ConditionSources> find_sources(const Condition& condition, std::span<const Program> behaviors);

}  // namespace formic::scenario
