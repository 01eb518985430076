#include "formats/yaml_traps.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/type_name.hpp"

namespace formic::formats {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_quote(char c) {
    return c == '\'' || c == '"';
}

// An apostrophe inside a word, as in a title, opens nothing.
bool may_precede_quote(char c) {
    return std::string_view(" \t(,={").find(c) != nowhere;
}

std::string_view line_before(const Location& where) {
    const std::string_view before = std::string_view(where.file->text()).substr(0, where.offset);
    return before.substr(before.find_last_of("\r\n") + 1);
}

// Where the value that an error lies in begins: after the last `key: ` or `- ` before it on its line.
Location value_start(const Location& where) {
    const std::string_view before = line_before(where);
    const std::size_t colon = before.rfind(": ");
    const std::size_t start =
        colon != nowhere ? before.find_first_not_of(' ', colon + 1) : before.find_first_not_of(" -");
    const std::size_t distance = before.size() - std::min(start, before.size());
    return {where.file, where.offset - static_cast<std::uint32_t>(distance)};
}

char character_at(const Location& where) {
    return where.file->text()[where.offset];
}

// As in `when: 'a' == b`. In JSON a missing comma looks the same, but then another quote follows.
bool follows_quoted_start(const Location& where, const Location& value) {
    const std::string_view before = written({where.file, value.offset, where.offset - value.offset});
    return !before.empty() && is_quote(before[0]) && !is_quote(character_at(where)) &&
           before.find(before[0], 1) == before.find_last_not_of(' ');
}

// The `[` of `route[0]` or `path()[0]` inside [ ] or { }. YAML stumbles there, or later on its line.
std::optional<Location> find_index_in_flow(const SyntaxError& error) {
    const Location& where = error.where;
    const std::size_t length = line_before(where).size();
    const std::string_view line =
        std::string_view(where.file->text()).substr(where.offset - length, length + 1);
    bool in_flow = contains(error.context, "flow");
    char quote = 0;
    char previous = ' ';
    for (std::size_t i = 0; i < line.size(); previous = line[i++]) {
        const char c = line[i];
        if (quote != 0) {
            if (c == quote) quote = 0;
        } else if (is_quote(c) && (may_precede_quote(previous) || previous == '[' || previous == ':')) {
            quote = c;
        } else if (c == '[' && (is_letter_or_digit(previous) || previous == '_' || previous == ')')) {
            if (in_flow) return Location{where.file, where.offset - static_cast<std::uint32_t>(length - i)};
        } else if ((c == '[' || c == '{') && !in_flow) {
            const std::string_view before = trim(line.substr(0, i), " -");
            in_flow = before.empty() || before.ends_with(':');
        }
    }
    return std::nullopt;
}

bool is_tab_indent(const SyntaxError& error) {
    return contains(error.problem, "tab character") || character_at(error.where) == '\t';
}

// The first key on a line cannot be part of a value: the line is indented wrongly, or the one above lacks a
// colon.
bool is_first_colon(const Location& where) {
    return !contains(line_before(where), ": ");
}

bool starts_with_false_space(std::string_view text) {
    constexpr std::array wide_spaces{"\u00A0", "\u2007", "\u202F", "\u3000"};
    return std::ranges::any_of(wide_spaces, [&](std::string_view space) { return text.starts_with(space); });
}

void report_false_space(const Location& where, Diagnostics& diagnostics) {
    diagnostics.error(where,
                      "this is a no-break or wide space, which YAML reads as a letter; type a plain space");
}

std::size_t find_c_comment(std::string_view line) {
    bool quoted = false;
    for (std::size_t i = 0; i < line.size() && (quoted || line[i] != '#'); ++i) {
        if (!quoted && (line.substr(i).starts_with("//") || line.substr(i).starts_with("/*"))) return i;
        if (line[i] == '"') quoted = !quoted;
        if (line[i] == '\\') ++i;
    }
    return nowhere;
}

// YAML stumbles only on a later line.
bool explain_by_earlier_line(const Location& error, Diagnostics& diagnostics) {
    const std::string_view text = error.file->text();
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool is_json = first != nowhere && (text[first] == '{' || text[first] == '/');
    for (std::size_t start = 0, end = 0; start <= error.offset && start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::string_view line = text.substr(start, end - start);
        if (const auto place = find_false_space(line)) {
            report_false_space({error.file, static_cast<std::uint32_t>(start + *place)}, diagnostics);
            return true;
        }
        if (const std::size_t comment = is_json ? find_c_comment(line) : nowhere; comment != nowhere) {
            diagnostics.error({error.file, static_cast<std::uint32_t>(start + comment)},
                              "JSON has no comments; remove this one, or start its lines with '#'");
            return true;
        }
    }
    return false;
}

std::string in_plain_words(const SyntaxError& error) {
    if (contains(error.problem, "mapping values")) {
        return "a key cannot start here; check the indentation, and the ': ' of the key above";
    }
    std::string message = fmt::format("syntax error: {}", error.problem);
    if (!error.context.empty()) {
        message +=
            fmt::format(" {} that starts on line {}", error.context, error.context_start.diagnose("").line);
    }
    if (contains(error.context, "block")) message += "; check the indentation";
    if (contains(error.context, "flow") && character_at(error.where) == '{')
        message += "; put code that has braces in double quotes";
    return message;
}

}  // namespace

std::string_view written(const Location& where) {
    return std::string_view(where.file->text()).substr(where.offset, where.length);
}

std::string indicator_trap(char indicator) {
    if (indicator == '!') {
        return "YAML reads a '!' at the start of a value as a tag; write 'not', or put the whole value in "
               "double quotes";
    }
    return fmt::format(
        "YAML reads a '{}' at the start of a value as an {}; put the whole value in double quotes", indicator,
        indicator == '&' ? "anchor" : "alias");
}

void explain(const SyntaxError& error, Diagnostics& diagnostics) {
    if (explain_by_earlier_line(error.where, diagnostics)) return;
    const Location value = value_start(error.where);
    const char first = character_at(value);
    if (is_tab_indent(error)) {
        diagnostics.error(error.where, "YAML does not allow a tab here; indent with spaces");
    } else if (contains(error.context, "quoted scalar") && contains(error.problem, "unexpected")) {
        diagnostics.error(error.context_start, "this quote is never closed");
    } else if (contains(error.context, "simple key")) {
        diagnostics.error(error.context_start, "expected 'key: value', with a space after the colon");
    } else if (first == '!' || first == '&' || first == '*') {
        diagnostics.error(value, indicator_trap(first));
    } else if (follows_quoted_start(error.where, value)) {
        diagnostics.error(
            error.where,
            "YAML ends a value that starts with a quote at the closing quote; put the whole value "
            "in the other kind of quotes");
    } else if (const std::optional<Location> index = find_index_in_flow(error)) {
        diagnostics.error(
            *index,
            "inside [ ] or { } YAML reads '[' as the start of a list; put the whole value in double quotes");
    } else if (contains(error.problem, "mapping values") && !is_first_colon(error.where)) {
        diagnostics.error(error.where, std::string(colon_trap));
    } else {
        diagnostics.error(error.where, in_plain_words(error));
    }
}

void Unclosed::scan(std::string_view code) {
    char previous = ' ';
    for (const char c : code) {
        if (quote != 0) {
            if (c == quote) quote = 0;
        } else if (is_quote(c) && may_precede_quote(previous)) {
            quote = c;
        } else if (c == '#') {
            comment = true;
            return;
        } else if (c == '(' || c == ')') {
            parentheses += c == '(' ? 1 : -1;
        }
        previous = c;
    }
}

Unclosed check_cut_short(const Text& plain, Diagnostics& diagnostics) {
    Unclosed unclosed;
    unclosed.scan(plain.value);
    if (!unclosed.any()) return {};
    const std::string& text = plain.where.file->text();
    const std::size_t end =
        std::min(text.find_first_not_of(" \t", plain.where.offset + plain.where.length), text.size());
    const Location cut{plain.where.file, static_cast<std::uint32_t>(end)};
    if (text[end] == ',') {
        diagnostics.error(
            cut, "inside [ ] or { } YAML splits a value at each comma; put the whole value in double quotes");
    } else if (text[end] == '#' && unclosed.quote != 0) {
        diagnostics.error(cut,
                          "YAML reads ' #' as the start of a comment; put the whole value in double quotes");
    } else if (text[end] == ':') {
        diagnostics.error(cut, std::string(colon_trap));
    } else {
        return {};
    }
    return unclosed;
}

std::optional<Location> find_split_type(const Text& plain) {
    constexpr std::size_t longest_type = 512;
    if (!model::starts_like_collection(plain.value)) return std::nullopt;
    const std::string_view rest = written({plain.where.file, plain.where.offset, longest_type});
    int depth = 0;
    for (std::uint32_t i = 0; i < rest.size(); ++i) {
        const char c = rest[i];
        if (!is_letter_or_digit(c) && std::string_view("<>,_-. ").find(c) == nowhere) break;
        if (c == '<') ++depth;
        if (c != '>' || --depth > 0) continue;
        // Code such as `[list < 1, n > 2]` goes on.
        const std::size_t next = rest.find_first_not_of(' ', i + 1);
        if (i < plain.where.length || next != rest.find_first_of(",]}#\r\n", i)) break;
        return Location{plain.where.file, plain.where.offset, i + 1};
    }
    return std::nullopt;
}

std::optional<std::size_t> find_false_space(std::string_view line) {
    const std::size_t start = std::min(line.find_first_not_of(" -"), line.size());
    if (starts_with_false_space(line.substr(start))) return start;
    const std::size_t end = line.find_first_of(": '\"#(", start);
    if (end != nowhere && line[end] == ':' && starts_with_false_space(line.substr(end + 1))) return end + 1;
    return std::nullopt;
}

bool check_false_space(const Text& plain, Diagnostics& diagnostics) {
    const Location& where = plain.where;
    const std::optional<std::size_t> place = find_false_space(written(where));
    // Code may start with one.
    if (!place || (*place == 0 && line_before(where).find_first_not_of(' ') != nowhere)) return false;
    report_false_space({where.file, where.offset + static_cast<std::uint32_t>(*place)}, diagnostics);
    return true;
}

bool check_wide_punctuation(const Text& key, Diagnostics& diagnostics) {
    const std::string_view text = written(key.where);
    const std::size_t place = std::min({text.find("，"), text.find("、"), text.find("：")});
    if (place == nowhere || is_quote(text[0]) ||
        (key.where.offset > 0 && is_quote(key.where.file->text()[key.where.offset - 1])))
        return false;
    diagnostics.error(
        {key.where.file, key.where.offset + static_cast<std::uint32_t>(place)},
        "YAML reads a wide comma or colon as a letter; type ', ' or ': ', or put the name in quotes");
    return true;
}

bool check_decimal_comma(const Text& key, Diagnostics& diagnostics) {
    const std::string& text = key.where.file->text();
    const std::uint32_t start = key.where.offset;
    if (start < 2 || !is_digit(text[start]) || text[start - 1] != ',' || !is_digit(text[start - 2]))
        return false;
    diagnostics.error({key.where.file, start - 1},
                      "a number cannot hold a comma; write a fraction as 1.5 and a thousand as 1000");
    return true;
}

}  // namespace formic::formats
