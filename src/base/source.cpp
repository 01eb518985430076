#include "base/source.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace formic {
namespace {

// Each of many errors on one line holds a copy of it.
constexpr std::size_t longest_quoted_line = std::size_t{256} << 10U;

bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

}  // namespace

SourceFile::SourceFile(std::string name, std::string text, std::uint32_t first_line)
    : name_(std::move(name)), text_(std::move(text)), first_line_(first_line), line_starts_{0} {
    for (std::uint32_t i = 0; i < text_.size(); ++i) {
        if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
    }
}

SourceFile::Position SourceFile::position(std::size_t offset, const Position& earlier) const {
    offset = std::min(offset, text_.size());
    const auto start = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - 1;
    Position found{*start, first_line_ + static_cast<std::uint32_t>(start - line_starts_.begin()), 1};
    if (earlier.offset > found.offset && earlier.offset <= offset) found = earlier;
    for (; found.offset < offset; ++found.offset) {
        if (starts_character(text_[found.offset])) ++found.column;
    }
    return found;
}

Diagnostic SourceFile::diagnose(std::size_t offset, std::string message) const {
    const Position at = position(offset);
    const auto line = line_starts_.begin() + (at.line - first_line_);
    const std::size_t end = line + 1 == line_starts_.end() ? text_.size() : line[1];
    const std::string_view whole = std::string_view(text_).substr(*line, end - *line);
    const std::string_view quoted = whole.size() <= longest_quoted_line ? whole : std::string_view();
    return {.text = std::move(message),
            .file = name_,
            .line = at.line,
            .column = at.column,
            .source_line = std::string(quoted.substr(0, quoted.find_last_not_of("\r\n") + 1))};
}

std::string SourceFile::line(std::uint32_t number) const {
    const std::uint32_t index = number - first_line_;
    return index < line_starts_.size() ? diagnose(line_starts_[index], {}).source_line : std::string();
}

Diagnostic Location::diagnose(std::string message) const {
    return file ? file->diagnose(offset, std::move(message)) : Diagnostic{std::move(message)};
}

Location Text::at(std::size_t index) const {
    return TextLocator(*this).at(index);
}

// Quoting and folding only add characters or change white space, so the value's other characters are
// found by matching them in order against what was written.
Location TextLocator::at(std::size_t index) {
    constexpr std::size_t stride = 256;
    const std::string& value = text_->value;
    const Location& where = text_->where;
    if (!where.file) return where;
    const std::string_view written = std::string_view(where.file->text()).substr(where.offset, where.length);
    const std::size_t known = std::min(index / stride, marks_.size());
    std::size_t next = known > 0 ? marks_[known - 1] : 0;
    for (std::size_t i = known * stride; i < value.size(); ++i) {
        if (i == (marks_.size() + 1) * stride) marks_.push_back(next);
        if (is_space(value[i])) {
            if (i == index) break;
            continue;
        }
        const std::size_t found = written.find(value[i], next);
        if (found == std::string_view::npos) break;
        next = i == index ? found : found + 1;
        if (i == index) break;
    }
    return {where.file, where.offset + static_cast<std::uint32_t>(next), 0};
}

}  // namespace formic
