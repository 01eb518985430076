#include "formats/fuzzy/fcl_tokens.hpp"

#include <utility>

#include <fmt/format.h>

#include "formats/fuzzy/phrase.hpp"

namespace formic::formats {
namespace {

constexpr std::string_view fcl_signs = "():;,|=";

}  // namespace

FclTokens::FclTokens(std::shared_ptr<const SourceFile> file, Diagnostics& diagnostics)
    : file_(std::move(file)), diagnostics_(diagnostics), text_(fuzzy::with_plain_spaces(file_->text())) {
    blank_comments();
    advance();
}

// Spaces in their place keep every offset as it is in the file.
void FclTokens::blank_comments() {
    for (std::size_t start = 0; start < text_.size(); ++start) {
        const std::string_view rest = std::string_view(text_).substr(start);
        std::size_t length = 0;
        if (rest.starts_with("//") || rest.starts_with('#')) {
            length = std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest.starts_with("(*") || rest.starts_with("/*")) {
            length = rest.find(rest.starts_with('(') ? "*)" : "*/", 2);
            if (length == std::string_view::npos)
                return fail({file_, static_cast<std::uint32_t>(start), 2}, "this comment has no end");
            length += 2;
        }
        if (length > 0) comments_.emplace_back(rest.substr(0, length));
        std::fill_n(&text_[start], length, ' ');
    }
}

std::string_view FclTokens::token_from(std::size_t offset) const {
    std::string_view rest = text_;
    rest.remove_prefix(failed_ ? rest.size()
                               : std::min(rest.find_first_not_of(fuzzy::blanks, offset), rest.size()));
    if (rest.starts_with(":=") || rest.starts_with("..")) return rest.substr(0, 2);
    const std::string_view word =
        rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \t\r\n\f\v():;,|="), 1));
    return word.substr(0, word.find(".."));
}

void FclTokens::advance() {
    token_ = token_from(offset_ + token_.size());
    offset_ = token_.data() - text_.data();
}

Location FclTokens::where() const {
    return {file_, static_cast<std::uint32_t>(offset_), static_cast<std::uint32_t>(token_.size())};
}

bool FclTokens::at(std::string_view word) const {
    return fuzzy::same_name(token_, word);
}

bool FclTokens::take(std::string_view word) {
    if (!at(word)) return false;
    advance();
    return true;
}

void FclTokens::expect(std::string_view word) {
    if (!take(word)) fail_to_find(fmt::format("'{}'", word));
}

std::size_t FclTokens::one_of(std::initializer_list<std::string_view> words) {
    const auto* const found = std::ranges::find_if(words, [&](std::string_view word) { return take(word); });
    if (found == words.end())
        fail_to_find(fmt::format("one of {}", fmt::join(words, ", ")), did_you_mean(token_, words));
    return found - words.begin();
}

Text FclTokens::name(std::string_view what) {
    if (token_.empty() || token_.find_first_of(fcl_signs) == 0) fail_to_find(what);
    Text found{std::string(token_), where()};
    advance();
    return found;
}

Text FclTokens::title(std::initializer_list<std::string_view> stops) {
    const std::size_t start = offset_;
    const auto is_stop = [&](std::string_view stop) { return at(stop); };
    for (bool on_line = true; on_line && !token_.empty() && std::ranges::none_of(stops, is_stop);) {
        const std::size_t word = offset_;
        name("a name");
        on_line = std::string_view(text_).substr(word, offset_ - word).find_first_of("\r\n") ==
                  std::string_view::npos;
    }
    return trimmed_text(file_, std::string_view(text_).substr(start, offset_ - start), start);
}

double FclTokens::number() {
    const std::optional<double> value = fuzzy::number_in(token_);
    if (!value) fail_to_find("a number");
    advance();
    return value.value_or(0);
}

Text FclTokens::statement(std::initializer_list<std::string_view> stops) {
    const std::size_t start = offset_;
    while (!token_.empty() && !at(";") &&
           std::ranges::none_of(stops, [&](std::string_view stop) { return at(stop); }))
        advance();
    return trimmed_text(file_, std::string_view(text_).substr(start, offset_ - start), start);
}

void FclTokens::fail(const Location& place, std::string message) {
    if (!failed_) diagnostics_.error(place, std::move(message));
    failed_ = true;
    advance();
}

void FclTokens::fail_to_find(std::string_view what, const std::string& hint) {
    const std::string found = token_.empty() ? "the end of the file" : fmt::format("'{}'", token_);
    fail(where(), fmt::format("expected {}, found {}{}", what, found, hint));
}

}  // namespace formic::formats
