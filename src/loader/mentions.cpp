#include "loader/mentions.hpp"

#include <algorithm>
#include <string>

#include "formats/text_forms.hpp"

namespace formic::loader {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Whether the file could give `word` without having its letters in a row: by code, an escape or a fold.
bool may_disguise(SourceText file, std::string_view word) {
    const std::string_view text = file.text;
    if (word.find_first_of(" \t\n\"'&<>\\") != nowhere || text.find("&#") != nowhere) return true;
    for (std::size_t at = text.find('\\'); at != nowhere; at = text.find('\\', at + 1)) {
        if (text.substr(at + 1, 1).find_first_of("nt\"") == nowhere) return true;
    }
    return formats::fold_case(std::string(file.name)).ends_with(".lua");
}

}  // namespace

bool may_mention(SourceText file, std::string_view word) {
    return file.text.find(word) != nowhere || may_disguise(file, word);
}

bool may_set(SourceText file, std::string_view key, std::string_view value) {
    for (std::size_t at = file.text.find(key); at != nowhere; at = file.text.find(key, at + 1)) {
        std::string_view rest = file.text.substr(at + key.size());
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\"':="), rest.size()));
        const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_in_word));
        // Anything but another plain word, such as an alias or a comment, may lead to the value.
        if (value.starts_with(word) && file.text.find(value) != nowhere &&
            (word.empty() || word.size() == value.size() || !is_in_word(value[word.size()])))
            return true;
    }
    return may_disguise(file, value);
}

}  // namespace formic::loader
