// Types as a file spells them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::model {

enum class Capacity : std::uint8_t { Needed, Optional };

/// Reads `vec2` or `agent<guard>`. Gives nothing for a list, a map, an enum or any other text.
std::optional<TypeName> parse_type_name(const Text& text);
/// Reads any type, and reports any other text. A word that is no built-in type is taken for an enum, which
/// the loader looks for.
std::optional<TypeName> expect_type_name(const Text& text, Diagnostics& diagnostics,
                                         Capacity capacity = Capacity::Needed);

/// Whether it starts as `list<` or `map<` does, in any letter case.
bool starts_like_collection(std::string_view text);
/// Letters, digits and `_`, starting with no digit.
bool is_one_word(std::string_view text);

/// Makes a symbol that was declared as `"mood"` a variable of that enum, if there is one.
void settle_short_form(Variable& variable, std::span<const Enum> enums);
/// The message for a type that is neither built in nor one of `enums`.
std::string unknown_type(const Text& name, std::span<const Enum> enums, bool short_form = false);

}  // namespace formic::model
