#include "fuzzy/names.hpp"

#include "base/number_text.hpp"
#include "base/text.hpp"

namespace formic::fuzzy {
namespace {

std::string without_joiners(std::string_view word) {
    std::string joined(word);
    std::erase_if(joined, [](char letter) { return letter == '_' || letter == '-'; });
    return joined;
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, small_letter, small_letter);
}

bool same_keyword(std::string_view a, std::string_view b) {
    return same_name(without_joiners(a), without_joiners(b));
}

std::optional<double> number_in(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    return number_from<double>(word);
}

std::string with_plain_spaces(std::string text) {
    for (const std::string_view space : {"\u00A0", "\u2007", "\u202F", "\u3000"}) {
        for (std::size_t at = text.find(space); at != std::string::npos; at = text.find(space, at))
            text.replace(at, space.size(), space.size(), ' ');
    }
    return text;
}

}  // namespace formic::fuzzy
