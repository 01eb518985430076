#include <algorithm>
#include <array>

#include <utf8proc.h>

#include "base/number_text.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/text_forms.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {
namespace {

constexpr std::size_t longest_entity = 10;

std::string without_tags(std::string_view html) {
    std::string text;
    for (std::size_t at = 0; at < html.size(); ++at) {
        if (html[at] != '<') {
            text += html[at] == '\n' ? ' ' : html[at];
            continue;
        }
        if (formats::fold_case(std::string(html.substr(at, 3))) == "<br") text += '\n';
        at = std::min(html.find('>', at), html.size());
    }
    return text;
}

std::string without_codes(std::string_view plain) {
    std::string text;
    for (std::size_t at = 0; at < plain.size(); ++at) {
        const char code = plain[at] == '\\' && at + 1 < plain.size() ? plain[at + 1] : '\0';
        if (code == 'n' || code == 'l' || code == 'r') {
            text += '\n';
            ++at;
        } else if (std::string_view("\\|{}<> ").find(code) != std::string_view::npos) {
            text += fmt::format("&#{};", static_cast<int>(plain[++at]));
        } else if (plain[at] != '\r') {
            text += plain[at];
        }
    }
    return text;
}

// Lexers quote their letters, as in `'a', ',', '/'`.
std::string with_quoted_letters_kept(std::string text) {
    for (std::size_t at = 0; at + 2 < text.size(); ++at) {
        const bool starts_word = at == 0 || std::string_view(" ,/\n").find(text[at - 1]) != std::string::npos;
        if (!starts_word || text[at] != '\'' || text[at + 2] != '\'') continue;
        const char letter = text[at + 1];
        if (letter == ',' || letter == '/') text.replace(at + 1, 1, letter == ',' ? "&#44;" : "&#47;");
        at += 2;
    }
    return text;
}

// The character for what is between `&` and `;`, or 0.
char32_t entity_named(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, char32_t>, 8> known{{{"amp", '&'},
                                                                          {"lt", '<'},
                                                                          {"gt", '>'},
                                                                          {"quot", '"'},
                                                                          {"apos", '\''},
                                                                          {"nbsp", 0xA0},
                                                                          {"epsilon", U'ε'},
                                                                          {"lambda", U'λ'}}};
    for (const auto& [word, character] : known) {
        if (word == name) return character;
    }
    if (!name.starts_with('#')) return 0;
    const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
    const auto code = number_from<std::int32_t>(name.substr(is_hex ? 2 : 1), is_hex ? 16 : 10);
    return code && utf8proc_codepoint_valid(*code) ? static_cast<char32_t>(*code) : 0;
}

}  // namespace

std::string shown_text(const DotLabel& label) {
    return with_quoted_letters_kept(
        std::string(trim(label.is_html ? without_tags(label.text) : without_codes(label.text))));
}

std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        // A bracket that is never closed is a letter.
        const std::size_t opener = std::string_view("([{").find(c);
        if (opener != std::string_view::npos &&
            text.substr(at, 200).find(")]}"[opener]) != std::string_view::npos)
            ++depth;
        if ((c == ')' || c == ']' || c == '}') && depth > 0) --depth;
        if (depth > 0 || separators.find(c) == std::string_view::npos || text.substr(at, 2) == ",\n")
            continue;
        std::string_view part = trim(text.substr(start, at - start));
        if (c == '\n' && part.ends_with(',')) part.remove_suffix(1);
        parts.push_back(part);
        start = at + 1;
    }
    parts.push_back(trim(text.substr(start)));
    if (std::ranges::count(parts, "") > 0) return {trim(text)};
    return parts;
}

std::string decode_entities(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t length =
            text[at] == '&' ? text.substr(at, longest_entity).find(';') : std::string_view::npos;
        const char32_t character =
            length == std::string_view::npos ? 0 : entity_named(text.substr(at + 1, length - 1));
        if (character == 0) {
            decoded += text[at];
        } else {
            append_utf8(decoded, character);
            at += length;
        }
    }
    return decoded;
}

std::string encode_entities(std::string_view text, std::string_view special) {
    std::string encoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto c = static_cast<unsigned char>(text[at]);
        const bool starts_entity =
            c == '&' && text.substr(at, longest_entity).find(';') != std::string_view::npos;
        const bool is_outer_space = c == ' ' && (at == 0 || at + 1 == text.size());
        if (c < ' ' || c == '"' || c == '\\' || starts_entity || is_outer_space ||
            special.find(text[at]) != std::string_view::npos) {
            encoded += fmt::format("&#{};", static_cast<int>(c));
        } else {
            encoded += text[at];
        }
    }
    return encoded;
}

}  // namespace formic::automaton_files
