#include "tools/disassembler/listing.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

namespace formic::disassembler {
namespace {

// A state's name is repeated wherever it is referred to, which must not multiply a long one.
constexpr std::size_t longest_text = 80;
// As floats, the ints nearer to zero than this are subnormal or NaN.
constexpr std::int32_t small_int_limit = 1 << 22;

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

}  // namespace

std::string in_quotes(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool starts_character = (byte & 0xC0U) != 0x80U;
        if (starts_character && result.size() > longest_text) return result + "\"...";
        if (c == '"' || c == '\\') result += '\\';
        if (byte < ' ' || byte == 0x7F) {
            result += fmt::format("\\x{:02x}", byte);
        } else {
            result += c;
        }
    }
    return result + '"';
}

std::string spell_name(std::string_view name) {
    const bool plain =
        !name.empty() && name.size() <= longest_text && std::ranges::all_of(name, is_word_character);
    return plain ? std::string(name) : in_quotes(name);
}

Listing::Listing(const runtime::ProgramData& program) : program_(program) {
    for (const std::string& text : program.symbols) {
        if (!text.empty()) symbols_.emplace(Symbol(text).id, text);
    }
}

void Listing::line(std::size_t depth, std::string_view text) {
    text_.append(2 * depth, ' ').append(text) += '\n';
}

std::string Listing::state(runtime::StateIndex index) const {
    if (index == runtime::no_state) return "none";
    if (index == runtime::root_state) return "root#0";
    return fmt::format("{}#{}", spell_name(program_.states[index].name), index - runtime::root_state);
}

std::string Listing::constant(std::uint32_t bits, bool expect_int) const {
    if (const auto symbol = symbols_.find(bits); symbol != symbols_.end())
        return fmt::format("symbol({})", spell_name(symbol->second));
    const auto whole = static_cast<std::int32_t>(bits);
    if (expect_int || (whole > -small_int_limit && whole < small_int_limit)) return std::to_string(whole);
    std::string number = fmt::format("{}", std::bit_cast<float>(bits));
    if (number.find_first_not_of("-0123456789") == std::string::npos) number += ".0";
    return number;
}

}  // namespace formic::disassembler
