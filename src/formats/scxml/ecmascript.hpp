// The syntax of those ECMAScript expressions that Formic's language may be able to express.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/source.hpp"

namespace formic::formats::scxml {

struct JsTerm {
    enum class Kind : std::uint8_t {
        Number,
        String,       ///< `text`, with its escapes resolved.
        Name,         ///< `text`, which includes `true` and `undefined`.
        Member,       ///< operands[0].text or operands[0]['text']
        Call,         ///< operands[0](operands[1], ...)
        Unary,        ///< text operands[0]
        Binary,       ///< operands[0] text operands[1]
        Conditional,  ///< operands[0] ? operands[1] : operands[2]
        Object,       ///< The operands are keys and values in turn.
    };

    Kind kind = Kind::Name;
    std::string text;
    std::size_t offset = 0;
    double number = 0;
    std::vector<JsTerm> operands;

    [[nodiscard]] bool is(Kind wanted, std::string_view spelling) const {
        return kind == wanted && text == spelling;
    }
    [[nodiscard]] bool is_logical() const { return is(Kind::Binary, "&&") || is(Kind::Binary, "||"); }
    /// Such as `_event.data.x`; empty unless this is a name or a member of one.
    [[nodiscard]] std::string path() const;
    /// What a chain of members starts from.
    [[nodiscard]] const JsTerm& base() const;
    [[nodiscard]] bool mentions(std::string_view name) const;
};

std::optional<JsTerm> parse_ecmascript(const Text& source, Diagnostics& diagnostics);

}  // namespace formic::formats::scxml
