#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "base/types.hpp"
#include "compiler/large_numbers.hpp"
#include "compiler/step_emitter.hpp"
#include "model/behavior.hpp"

namespace formic::compiler {

struct StaticType {
    Type base = Type::Float;
    std::string_view behavior{};  ///< The `guard` of `agent<guard>`.

    static StaticType of(const model::TypeName& name) {
        return {name.type, name.behavior ? name.behavior->value : std::string_view()};
    }

    [[nodiscard]] bool is_number() const { return base == Type::Float || base == Type::Int; }
    [[nodiscard]] bool is_vector() const { return base == Type::Vec2 || base == Type::Vec3; }
    [[nodiscard]] std::uint32_t words() const { return words_in(base); }

    /// Whether a value of type `other` may be assigned or passed to this.
    [[nodiscard]] bool accepts(const StaticType& other) const {
        if (base == Type::Float) return other.is_number();
        return base == other.base &&
               (behavior.empty() || other.behavior.empty() || behavior == other.behavior);
    }

    /// For messages: "an int", "a vec2".
    [[nodiscard]] std::string describe() const {
        if (!behavior.empty()) return fmt::format("an agent<{}>", behavior);
        return fmt::format("{} {}", base == Type::Int || base == Type::Agent ? "an" : "a", name_of(base));
    }
};

/// The type that both can become, if there is one.
inline std::optional<StaticType> common_type(const StaticType& a, const StaticType& b) {
    if (a.accepts(b)) return b.behavior.empty() ? a : b;
    if (b.accepts(a)) return b;
    return a.base == b.base ? std::optional(StaticType{a.base}) : std::nullopt;
}

/// What is known, beyond its 24 bits, of a float that is made of ints and `/`.
struct Fraction {
    Word whole;  ///< The int that it is truncated to.
    /// An int with the sign of what `whole` leaves out. There is none once the value has been rounded.
    std::optional<Word> rest{};
};

/// A compiled expression.
struct Operand {
    StaticType type;
    Words words{};
    std::optional<std::int64_t> literal{};  ///< The value of an int that is made of literals alone.
    std::optional<Fraction> fraction{};
    LargeNumber* large = nullptr;  ///< The one that this int is, as written.
};

/// Empty once an error has been reported. Whatever uses it stays silent.
using Checked = std::optional<Operand>;

}  // namespace formic::compiler
