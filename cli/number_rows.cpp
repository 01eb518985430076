#include "number_rows.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "formats/text_forms.hpp"

namespace formic::cli {
namespace {

using Cells = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

// Where semicolons or tabs part the numbers, a comma is a decimal one.
Cells cells_of(std::string_view line) {
    line = trimmed(line.substr(0, line.find('#')), " []");
    const auto has = [&](char c) { return trimmed(line, "\t").find(c) != std::string_view::npos; };
    const bool tabs_alone =
        has('\t') && line.find(",\t") == std::string_view::npos && (has(',') || !has(' '));
    const std::string_view separators = has(';') ? ";" : tabs_alone ? "\t" : has(',') ? "," : " \t";
    Cells cells;
    for (std::size_t start = 0; start <= line.size();) {
        const std::size_t end = std::min(line.find_first_of(separators, start), line.size());
        const std::string_view cell = trimmed(line.substr(start, end - start), " \t\"[]");
        if (!cell.empty() || separators != " \t") cells.push_back(cell);
        start = end + 1;
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::optional<float> number_in(std::string_view cell) {
    std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
    std::replace(text.begin(), text.end(), ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return static_cast<float>(number);
}

class RowReader {
public:
    RowReader(std::shared_ptr<const SourceFile> file, std::size_t width, std::span<const std::string> names)
        : file_(std::move(file)), names_(names), columns_(width), width_(width) {
        std::iota(columns_.begin(), columns_.end(), 0);
    }

    Result<std::vector<float>> read() && {
        std::optional<std::string_view> first_text;
        for (std::string_view rest = file_->text(); !rest.empty() && !diagnostics_.full();) {
            const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            const Cells cells = cells_of(line);
            if (cells.empty()) continue;
            const bool is_text = !in_rows_ && !is_row(cells);
            if (is_text && !first_text) first_text = line;
            is_text ? read_header(cells) : read_row(cells);
        }
        if (first_text && !in_rows_) report(*first_text, "there is no row of numbers below this");
        if (diagnostics_.failed()) return diagnostics_.to_error();
        return std::move(numbers_);
    }

private:
    // A title may have a number in it, and a row a slip.
    [[nodiscard]] bool is_row(const Cells& cells) const {
        const auto numbers = static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), number_in));
        return number_in(cells[0]) || cells[0].find_first_of("+-.0123456789") == 0 ||
               (cells.size() == width_ && numbers > 0) || 2 * numbers > cells.size();
    }

    void report(std::string_view part, std::string message) {
        diagnostics_.error({file_, static_cast<std::uint32_t>(part.data() - file_->text().data())},
                           std::move(message));
    }

    void read_header(const Cells& cells) {
        std::vector<std::size_t> found;
        for (const std::string& name : names_) {
            auto cell = std::find(cells.begin(), cells.end(), name);
            if (cell == cells.end())
                cell = std::find_if(cells.begin(), cells.end(), [&](std::string_view c) {
                    return formats::fold_case(std::string(c)) == formats::fold_case(name);
                });
            if (cell != cells.end()) found.push_back(static_cast<std::size_t>(cell - cells.begin()));
        }
        partial_header_.reset();
        if (!found.empty() && found.size() < names_.size()) partial_header_ = cells[0];
        if (found.empty() || partial_header_) return;
        columns_ = found;
        width_ = cells.size();
    }

    void read_row(const Cells& cells) {
        in_rows_ = true;
        if (const auto header = std::exchange(partial_header_, std::nullopt)) {
            std::string all;
            for (const std::string& name : names_) all += (all.empty() ? "" : ", ") + name;
            report(*header, fmt::format("this header names only some of the inputs: {}", all));
        }
        if (cells.size() != width_)
            return report(cells[0], fmt::format("expected {} number{} in this row, found {}", width_,
                                                width_ == 1 ? "" : "s", cells.size()));
        for (const std::size_t column : columns_) {
            const auto number = number_in(cells[column]);
            if (!number)
                return report(cells[column], cells[column].empty()
                                                 ? "a number is missing here"
                                                 : fmt::format("'{}' is not a number", cells[column]));
            numbers_.push_back(*number);
        }
    }

    std::shared_ptr<const SourceFile> file_;
    std::span<const std::string> names_;
    std::vector<std::size_t> columns_;
    std::size_t width_;
    std::optional<std::string_view> partial_header_;
    bool in_rows_ = false;
    std::vector<float> numbers_;
    Diagnostics diagnostics_;
};

}  // namespace

Result<std::vector<float>> read_number_rows(const std::shared_ptr<const SourceFile>& file, std::size_t width,
                                            std::span<const std::string> names) {
    return RowReader(file, width, names).read();
}

}  // namespace formic::cli
