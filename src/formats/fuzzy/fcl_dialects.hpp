// What an FCL text means to jFuzzyLogic and to fuzzylite, which read some of it differently.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostics.hpp"
#include "fuzzy/system.hpp"

namespace formic::formats {

/// A function block as written, with nothing filled in.
struct FclFunction {
    struct Block {
        fuzzy::Norm accumulation = fuzzy::Norm::None;
        fuzzy::Norm latest_operator = fuzzy::Norm::None;  ///< Of `AND` and `OR`.
    };

    fuzzy::System system;
    std::vector<Block> blocks;  ///< Beside those of the system.
};

/// What a file shows of the tool that it was written for.
struct FclSigns {
    std::optional<fuzzy::Dialect> declared;
    bool jfuzzylogic = false;     ///< It has something that fuzzylite cannot read.
    bool fuzzylite = false;       ///< It has a word that only fuzzylite knows.
    bool like_fuzzylite = false;  ///< It has a habit of fuzzylite that other writers share.
    fuzzy::Dialect fuzzylite_version = fuzzy::Dialect::Fuzzylite6;
};

/// Where the signs point to both tools or to neither, whatever they would read differently is an error.
fuzzy::System interpret_fcl(const FclFunction& function, const FclSigns& signs, Diagnostics& diagnostics);

}  // namespace formic::formats
