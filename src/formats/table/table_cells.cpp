#include "formats/table/table_cells.hpp"

#include <algorithm>
#include <array>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "expr/parser.hpp"
#include "formats/text_forms.hpp"

namespace formic::formats {
namespace {

constexpr std::size_t longest_heading = 200;
constexpr std::size_t longest_placeholder = 20;

/// Takes the first of the marks that the name starts or ends with off it, unless that is all of the name.
bool take_mark(std::string_view& name, std::span<const std::string_view> starts, std::string_view endings) {
    for (const std::string_view start : starts) {
        if (!name.starts_with(start) || name.size() == start.size()) continue;
        name = trim(name.substr(start.size()));
        return true;
    }
    const std::size_t open = name.ends_with(')') ? name.rfind(" (") : std::string_view::npos;
    if (open == std::string_view::npos || !is_among(joined_words_of(std::string(name.substr(open))), endings))
        return false;
    name = trim(name.substr(0, open));
    return true;
}

}  // namespace

std::vector<std::string> words_of(const std::string& heading) {
    std::vector<std::string> words(1);
    for (const char c : fold_case(heading.substr(0, longest_heading))) {
        const bool in_word = is_letter_or_digit(c);
        if (in_word) words.back() += c;
        if (!in_word && !words.back().empty()) words.emplace_back();
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

std::string joined_words_of(const std::string& heading) {
    std::string joined;
    for (const std::string& word : words_of(heading)) joined += word;
    return joined;
}

bool is_dashes(std::string_view cell) {
    cell = trim(cell, ":");  // As in the rule under a header in Markdown.
    return is_among(cell, " – — − ― － ") || (!cell.empty() && trim(cell, "-").empty());
}

bool is_not_applicable(std::string_view cell) {
    if (cell.size() > longest_placeholder) return false;
    std::string letters;
    for (const char c : trim(cell, "()<>")) {
        if (c != ' ') letters += small_letter(c);
    }
    return is_among(letters, " n/a n\\a n.a. n.a n/a. notapplicable ");
}

bool is_blank(const Text& cell) {
    return cell.value.empty() || is_dashes(cell.value) || is_not_applicable(cell.value);
}

Placeholder placeholder_in(const Text& cell) {
    if (is_blank(cell) || cell.value == "{}" || cell.value == "[]") return Placeholder::Nothing;
    if (cell.value.size() > longest_placeholder) return Placeholder::None;
    const std::string word = joined_words_of(cell.value);
    if (is_among(
            word,
            " na nan none null nil ∅ ø × ✗ ✕ impossible canthappen cannothappen notallowed notransition "))
        return Placeholder::Nothing;
    if (is_among(word, " stay stays same samestate self unchanged nochange ignore ignored noop "))
        return Placeholder::Stay;
    return Placeholder::None;
}

bool is_total(const std::string& label) {
    constexpr std::string_view totals =
        " total totals subtotal sum count average summe gesamt totale totaal suma итого всего 合计 总计 "
        "合計 ";
    if (label.size() > 2 * longest_placeholder) return false;
    const std::vector<std::string> words = words_of(label);
    const auto says_total = [&](const std::string& word) { return is_among(word, totals); };
    return std::ranges::any_of(words, says_total) && std::ranges::all_of(words, [&](const std::string& word) {
               return says_total(word) || is_digit(word.front()) ||
                      is_among(word, " grand sub of number row rows state states event events transitions ");
           });
}

bool is_figure(const Text& cell) {
    const std::string_view number = std::string_view(cell.value).substr(0, cell.value.find(' '));
    return !number.empty() && is_digit(number.front()) && trim(number, "0123456789.,%").empty();
}

bool looks_like_totals(std::span<const Text> cells) {
    const auto label = std::ranges::find_if_not(cells, is_blank);
    return label != cells.end() &&
           std::all_of(label + 1, cells.end(),
                       [](const Text& cell) { return is_blank(cell) || is_figure(cell); }) &&
           is_total(label->value);
}

bool looks_like_code(const Text& cell) {
    Diagnostics as_statements;
    expr::parse_statements(cell, as_statements);
    if (!as_statements.failed())
        return !cell.value.starts_with('#') && cell.value.find(" (") == std::string::npos;
    Diagnostics as_condition;
    expr::parse_expression(cell, as_condition);
    return !as_condition.failed() && cell.value.find_first_of("=<>") != std::string::npos;
}

std::optional<bool> yes_or_no(const std::string& cell) {
    const std::string word = fold_case(cell);
    if (is_among(word, " yes y true 1 x * ✓ ✔ -> → ")) return true;
    if (is_among(word, " no n false 0 ")) return false;
    return std::nullopt;
}

MarkedName read_marks(Text cell) {
    constexpr auto arrows = std::to_array<std::string_view>({"->", "-->", "=>", "→", "⇒"});
    constexpr auto stars = std::to_array<std::string_view>({"*"});
    MarkedName marked;
    std::string_view name = cell.value;
    for (int round = 0; round < 2; ++round) {  // The marks come in either order.
        marked.initial = marked.initial || take_mark(name, arrows, " initial start ");
        marked.accepting = marked.accepting || take_mark(name, stars, " final accepting accept ");
    }
    cell.value = std::string(name);
    marked.name = std::move(cell);
    return marked;
}

std::optional<Text> initial_state_in(std::span<const Text> cells) {
    const auto label = std::ranges::find_if_not(cells, is_blank);
    if (label == cells.end() || label->value.starts_with('#')) return std::nullopt;
    const std::size_t colon = std::min(label->value.find_first_of(":="), label->value.size());
    if (!is_among(joined_words_of(label->value.substr(0, colon)),
                  " initial initialstate start startstate startingstate "))
        return std::nullopt;
    const std::string_view rest = trim(std::string_view(label->value).substr(colon), ":= ");
    if (!rest.empty()) return Text{compose_accents(std::string(rest)), label->where};
    const auto name = std::find_if_not(label + 1, cells.end(), is_blank);
    if (name == cells.end()) return std::nullopt;
    return Text{compose_accents(name->value), name->where};
}

}  // namespace formic::formats
