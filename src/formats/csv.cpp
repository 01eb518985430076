#include "formats/csv.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <fmt/core.h>

namespace formic::formats {
namespace {

// With those that come along unseen when text is pasted: no-break, ideographic, and two of no width.
constexpr auto spaces = std::to_array<std::string_view>(
    {" ", "\t", "\r", "\n", "\xC2\xA0", "\xE3\x80\x80", "\xE2\x80\x8B", "\xEF\xBB\xBF"});

std::string_view trimmed(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

}  // namespace

std::optional<std::string> objection_to_cell(const std::string& cell) {
    if (!cell.starts_with('#')) return std::nullopt;
    const bool shouts = cell.size() > 3 && (cell.ends_with('!') || cell.ends_with('?')) &&
                        std::ranges::none_of(cell, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
    if (!shouts && cell != "#N/A" && cell != "#NV" && cell != "#Н/Д") return std::nullopt;
    return fmt::format("'{}' is a spreadsheet's error; mend the formula of this cell", cell);
}

std::optional<std::vector<Text>> CsvReader::next_row() {
    const std::string& text = file_->text();
    if (next_ >= text.size()) return std::nullopt;
    row_start_ = next_;
    std::vector<Text> row;
    do {
        row.push_back(read_cell());
        if (row.size() > widest_table)
            problem_ = {fmt::format("this row has more than {} cells", widest_table), row.front().where};
        if (problem_) return std::nullopt;
    } while (text[next_++] == separator_ || (separator_ == ' ' && text[next_ - 1] == '\t'));
    if (text[next_ - 1] == '\r' && text[next_] == '\n') ++next_;
    return row;
}

void CsvReader::skip_line() {
    next_ = std::min(file_->text().find_first_of("\r\n", row_start_), file_->text().size()) + 1;
    problem_.reset();
}

// Stops at the separator or line ending after the cell.
Text CsvReader::read_cell() {
    const std::string_view text = file_->text();
    next_ = std::min(text.find_first_not_of(separator_ == '\t' ? " " : " \t", next_), text.size());
    const std::size_t start = next_;
    const bool quoted = text.substr(start).starts_with('"');
    const std::string inside = quoted ? read_quoted() : std::string();
    const std::array ends{separator_, separator_ == ' ' ? '\t' : separator_, '\r', '\n'};
    const std::size_t end = std::min(text.find_first_of({ends.data(), ends.size()}, next_), text.size());
    const std::string_view bare = trimmed(text.substr(next_, end - next_));
    next_ = end;
    const Location where{file_, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
    if (quoted && !bare.empty() && !problem_) {
        problem_ = {"this cell goes on after its closing quote; write a quote inside quotes as \"\"", where};
    }
    return {std::string(quoted ? trimmed(inside) : bare), where};
}

std::string CsvReader::read_quoted() {
    const std::string& text = file_->text();
    const Location start{file_, static_cast<std::uint32_t>(next_)};
    std::string value;
    for (++next_; next_ < text.size(); ++next_) {
        if (text[next_] == '"' && text[++next_] != '"') return value;
        value += text[next_];
    }
    problem_ = {"this quote is never closed", start};
    return value;
}

}  // namespace formic::formats
