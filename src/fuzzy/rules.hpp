// Rules, from text.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostics.hpp"
#include "fuzzy/system.hpp"

namespace formic::fuzzy {

enum class Hedge : std::uint8_t { Any, Extremely, Not, Seldom, Somewhat, Very };

/// Such as `speed is not very high`.
struct Proposition {
    bool about_output = false;
    std::size_t variable = 0;
    std::vector<Hedge> hedges;        ///< In the order in which they apply.
    std::optional<std::size_t> term;  ///< There is none after `any`.
};

struct Rule {
    struct Part {
        enum class Kind : std::uint8_t { Proposition, And, Or, Not };

        Kind kind = Kind::Proposition;
        Proposition proposition;
    };

    std::vector<Part> condition;  ///< Each operator comes after its operands.
    std::vector<Proposition> conclusions;
    double weight = 1;
};

/// Reports the rule's first error.
std::optional<Rule> parse_rule(const Text& text, const System& system, const RuleBlock& block,
                               Diagnostics& diagnostics);

}  // namespace formic::fuzzy
