#include "formats/fuzzy/phrase.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/text_forms.hpp"

namespace formic::formats {

Phrase::Phrase(Text text, Diagnostics& diagnostics)
    : text_{fuzzy::with_plain_spaces(std::move(text.value)), std::move(text.where)},
      diagnostics_(diagnostics),
      offset_(std::min(text_.value.find_first_not_of(fuzzy::blanks), text_.value.size())) {}

std::string_view Phrase::peek() const {
    const std::string_view left = std::string_view(text_.value).substr(offset_);
    return failed_ ? std::string_view() : left.substr(0, left.find_first_of(fuzzy::blanks));
}

void Phrase::advance() {
    offset_ =
        std::min(text_.value.find_first_not_of(fuzzy::blanks, offset_ + peek().size()), text_.value.size());
}

void Phrase::fail_to_find(std::string_view what, const std::string& hint) {
    if (failed_) return;
    const std::string found = at_end() ? "nothing" : fmt::format("'{}'", peek());
    diagnostics_.error(text_.at(offset_), fmt::format("expected {}, found {}{}", what, found, hint));
    failed_ = true;
}

Text Phrase::word(std::string_view what) {
    if (at_end()) fail_to_find(what);
    Text found{std::string(peek()), text_.at(offset_)};
    advance();
    return found;
}

Text Phrase::rest() {
    Text left{text_.value.substr(offset_), text_.at(offset_)};
    left.where.length = text_.where.offset + text_.where.length - left.where.offset;
    offset_ = text_.value.size();
    return left;
}

double Phrase::number() {
    std::string digits(peek());
    if (fuzzy::same_keyword(digits, ".inf") || fuzzy::same_name(digits, ".nan"))
        std::erase(digits, '.');  // As in YAML.
    const std::optional<double> value = fuzzy::number_in(digits);
    if (!value)
        fail_to_find("a number",
                     digits.find(',') == std::string::npos ? "" : "; write no commas, as in '0 1.5 3'");
    advance();
    return value.value_or(0);
}

bool Phrase::at_name() const {
    return !at_end() && is_letter_or_digit(peek()[0]) && !is_digit(peek()[0]) && !fuzzy::number_in(peek());
}

std::uint32_t Phrase::whole_number(std::uint32_t least, std::uint32_t most) {
    const double value = fuzzy::number_in(peek()).value_or(fuzzy::no_value);
    const bool fits = value >= least && value <= most && std::trunc(value) == value;
    if (!fits) fail_to_find(fmt::format("a whole number from {} to {}", least, most));
    advance();
    return fits ? static_cast<std::uint32_t>(value) : least;
}

bool Phrase::flag() {
    return keyword(std::to_array<std::string_view>({"false", "true"}), "true or false") == 1;
}

std::size_t Phrase::keyword(std::span<const std::string_view> names, std::string_view what) {
    const auto found = fuzzy::keyword_among<std::size_t>(names, peek());
    if (!found) {
        const std::string hint = did_you_mean(fold_case(std::string(peek())), names);
        fail_to_find(what, hint.empty() && names.size() > 2
                               ? fmt::format("; the choices are {}", fmt::join(names, ", "))
                               : hint);
    }
    advance();
    return found.value_or(0);
}

void Phrase::finish() {
    if (!at_end()) fail_to_find("nothing more");
}

fuzzy::Term read_term(Text name, Phrase& phrase) {
    using fuzzy::Shape;
    fuzzy::Term term{std::move(name), Shape::Constant};
    if (!fuzzy::number_in(phrase.peek()))
        term.shape = static_cast<Shape>(phrase.keyword(fuzzy::shape_names, "a shape such as triangle"));
    if (term.shape == Shape::Function) term.formula = phrase.rest();
    while (!phrase.at_end()) {
        const bool moves = phrase.at_name();
        if (moves) term.moving[term.parameters.size()] = phrase.word("an input");
        term.parameters.push_back(moves ? fuzzy::no_value : phrase.number());
    }
    const std::size_t count = term.parameters.size();
    const bool ends_with_height = term.shape == Shape::Discrete
                                      ? count % 2 == 1
                                      : count == fuzzy::parameter_names(term.shape).size() + 1;
    if (ends_with_height && !fuzzy::is_crisp(term) && !term.moving.contains(count - 1)) {
        term.height = term.parameters.back();
        term.parameters.pop_back();
    }
    return term;
}

std::string spell_term(const fuzzy::Term& term) {
    std::string text(fuzzy::keyword_of(fuzzy::shape_names, term.shape));
    if (term.shape == fuzzy::Shape::Function) text += " " + term.formula.value;
    for (std::size_t i = 0; i < term.parameters.size(); ++i)
        text +=
            " " + (term.moving.contains(i) ? term.moving.at(i).value : fmt::to_string(term.parameters[i]));
    return term.height == 1 ? text : fmt::format("{} {}", text, term.height);
}

std::optional<fuzzy::Dialect> dialect_in_comment(std::string_view comment) {
    const std::size_t colon = comment.find(':');
    if (colon == std::string_view::npos ||
        !fuzzy::same_name(trim(comment.substr(0, colon), " \t#/(*"), "dialect"))
        return std::nullopt;
    std::string name(trim(comment.substr(colon + 1), " \t\r\n*/)"));
    std::erase(name, ' ');
    return fuzzy::keyword_among<fuzzy::Dialect>(fuzzy::dialect_names, name);
}

Text trimmed_text(const std::shared_ptr<const SourceFile>& file, std::string_view part, std::size_t offset) {
    part = part.substr(0, part.find_last_not_of(fuzzy::blanks) + 1);
    const std::size_t start = std::min(part.find_first_not_of(fuzzy::blanks), part.size());
    part.remove_prefix(start);
    return {std::string(part),
            {file, static_cast<std::uint32_t>(offset + start), static_cast<std::uint32_t>(part.size())}};
}

}  // namespace formic::formats
