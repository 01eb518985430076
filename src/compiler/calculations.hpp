// The fuzzy systems and networks of a behaviour, as functions that code can call.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

struct DeclaredCalculation {
    struct Result {
        std::string name;  ///< Empty if it is the only one, and has none.
        Type type = Type::Float;
        std::optional<float> instead_of_nan{};
    };

    /// Into `ProgramData::calculations`. Empty if it has an error, which has been reported.
    std::optional<std::uint32_t> index;
    std::size_t inputs = 0;
    std::vector<std::string> input_names;  ///< Of a fuzzy system.
    std::vector<Result> results;
    /// What it remembers for each agent, in hidden variables. They follow the inputs, and the results.
    std::vector<std::uint32_t> memories;
};

DeclaredCalculation declare_calculation(const model::Fuzzy& declared, runtime::ProgramData& program,
                                        Diagnostics& diagnostics);
DeclaredCalculation declare_calculation(const model::Network& declared, runtime::ProgramData& program,
                                        Diagnostics& diagnostics);

}  // namespace formic::compiler
