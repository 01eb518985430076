// The functions of the language, apart from `if` and `in`, which do not evaluate all their arguments.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/calculator.hpp"

namespace formic::compiler {

/// What a function takes in one position.
enum class Parameter : std::uint8_t {
    None,
    Number,
    NumberOrBool,
    Vec2,
    Vector,          ///< Of the same size as the first argument.
    NumberOrVector,  ///< Whichever the first argument is.
    Agent,
};

struct Builtin {
    using Arguments = std::span<const Operand>;
    enum Trait : std::uint8_t {
        KeepsInts = 1,  ///< Truncating its arguments gives what truncating its result would.
        Variadic = 2,   ///< Takes any number of further arguments like the first.
        Draws = 4,      ///< Advances the agent's random stream.
        Truncates = 8,  ///< It makes an int of its arguments.
    };

    std::string_view name;
    std::array<Parameter, 5> parameters;
    Operand (*emit)(Calculator&, Arguments);
    unsigned traits = 0;

    [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
    /// The least number of arguments.
    [[nodiscard]] std::size_t arity() const;
};

std::span<const Builtin> builtins();
/// The forms of one function, which differ in their number of arguments alone. Empty if there is none.
std::span<const Builtin> find_builtin(std::string_view name);

}  // namespace formic::compiler
