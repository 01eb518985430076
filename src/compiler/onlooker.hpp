// A condition that belongs to no agent, and only looks at a world.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "expr/syntax.hpp"

namespace formic::compiler {

/// Given to `compile` beside a behaviour that has only vars, of which the last is a bool. The root's `enter`
/// then stores the condition's value in that, and its `exit` shows the values of the condition's parts.
struct Onlooker {
    /// An effect that opens a round of a question by showing its element, or closes it by showing whether the
    /// element meets the question's condition.
    struct Round {
        std::string question;
        bool opens = false;
    };

    const Text& text;
    const expr::Expression& condition;
    std::vector<std::string> names;  ///< What the condition calls each of the other vars.

    // The compiler fills these in.
    /// The `ProgramData::remotes` that stand for `in(agent, state)`. Their `variable` is the state's name,
    /// and their `behavior` is empty for a plain agent.
    std::vector<std::uint32_t> state_remotes{};
    std::map<std::uint32_t, Round> rounds{};  ///< By effect.
};

}  // namespace formic::compiler
