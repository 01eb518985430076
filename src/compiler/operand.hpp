#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/types.hpp"
#include "compiler/step_emitter.hpp"
#include "model/behavior.hpp"

namespace formic::compiler {

struct StaticType {
    Type base = Type::Float;
    std::string_view behavior{};  ///< The `guard` of `agent<guard>`.

    static StaticType of(const model::TypeName& name);

    [[nodiscard]] bool is_number() const { return base == Type::Float || base == Type::Int; }
    [[nodiscard]] bool is_vector() const { return base == Type::Vec2 || base == Type::Vec3; }
    [[nodiscard]] std::uint32_t words() const { return words_in(base); }
    /// Whether a value of type `other` may be assigned or passed to this.
    [[nodiscard]] bool accepts(const StaticType& other) const;
    /// For messages: "an int", "a vec2".
    [[nodiscard]] std::string describe() const;
};

/// The type that both can become, if there is one.
std::optional<StaticType> common_type(const StaticType& a, const StaticType& b);

/// A compiled expression.
struct Operand {
    StaticType type;
    Words words{};
    std::optional<std::int64_t> literal{};  ///< The value of an int that is made of literals alone.
};

/// Empty once an error has been reported. Whatever uses it stays silent.
using Checked = std::optional<Operand>;

}  // namespace formic::compiler
