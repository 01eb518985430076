// The text that is being written, and how it spells a program's names and constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <formic/value.hpp>

#include "program/program_data.hpp"

namespace formic::disassembler {

/// In quotes, with escapes, and cut short if it is long. So no name can break a line or pass for code.
std::string in_quotes(std::string_view text);
/// Bare if it is a plain word, and otherwise in quotes.
std::string spell_name(std::string_view name);

class Listing {
public:
    explicit Listing(const runtime::ProgramData& program);

    [[nodiscard]] const runtime::ProgramData& program() const { return program_; }
    void line(std::size_t depth, std::string_view text);
    std::string take() && { return std::move(text_); }

    /// Such as `combat#2`. The number is the state's index in reflection.
    [[nodiscard]] std::string state(runtime::StateIndex index) const;
    /// Code has no types, so this goes by the bits: a known symbol, an int that is small or is expected, or
    /// else a float.
    [[nodiscard]] std::string constant(std::uint32_t bits, bool expect_int = false) const;

private:
    const runtime::ProgramData& program_;
    std::unordered_map<std::uint32_t, std::string_view> symbols_;
    std::string text_;
};

}  // namespace formic::disassembler
