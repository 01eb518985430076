#include "number_rows.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "console.hpp"
#include "formats/text_forms.hpp"

namespace formic::cli {
namespace {

using Cells = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

/// The line with what is in quotes blotted out, and without a comment at its end.
std::string outside_quotes(std::string_view line) {
    std::string bare(line);
    for (bool quoted = false; char& c : bare) {
        quoted = quoted != (c == '"');
        if (quoted) c = '"';
    }
    return bare.substr(0, bare.find(" # "));
}

// Where semicolons or tabs part the numbers, a comma is a decimal one.
Cells cells_of(std::string_view line) {
    const std::string bare = outside_quotes(line);
    const auto has = [&](std::string_view part) {
        return trimmed(bare, " \t").find(part) != std::string_view::npos;
    };
    const bool tabs_alone = has("\t") && !has(",\t") && (has(",") || !has(" "));
    const std::string_view separators = has(";") ? ";" : tabs_alone ? "\t" : has(",") ? "," : " \t";
    Cells cells;
    for (std::size_t start = 0; start <= bare.size();) {
        const std::size_t end = std::min(bare.find_first_of(separators, start), bare.size());
        const std::string_view cell = trimmed(line.substr(start, end - start), " \t\"'[]");
        if (!cell.empty() || separators != " \t") cells.push_back(cell);
        start = end + 1;
    }
    return cells;
}

std::optional<float> number_in(std::string_view cell) {
    constexpr std::string_view typeset_minus = "\u2212";
    std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
    if (text.starts_with(typeset_minus)) text.replace(0, typeset_minus.size(), "-");
    std::replace(text.begin(), text.end(), ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return static_cast<float>(number);
}

// A heading may have a unit after the name.
bool is_heading_of(std::string_view cell, const std::string& name) {
    return formats::fold_case(std::string(trimmed(cell.substr(0, cell.find_first_of("([")), " "))) ==
           formats::fold_case(name);
}

// Wide digits, or one word such as `N/A` in every column.
bool is_no_heading(const Cells& cells) {
    const std::string_view first = cells[0].substr(0, 3);
    return (first >= "０" && first <= "９") ||
           (cells.size() > 1 && std::ranges::count(cells, cells[0]) == std::ssize(cells));
}

class RowReader {
public:
    RowReader(std::shared_ptr<const SourceFile> file, std::size_t width, std::span<const std::string> names)
        : file_(std::move(file)), names_(names), columns_(width), width_(width) {
        std::iota(columns_.begin(), columns_.end(), 0);
    }

    Result<std::vector<float>> read() && {
        for (std::string_view rest = file_->text(); !rest.empty() && !diagnostics_.full();) {
            const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            read_line(line);
        }
        if (text_ && !in_rows_) report(*text_, "there is no row of numbers below this");
        if (diagnostics_.failed()) return diagnostics_.to_error();
        if (text_ && !names_.empty() && !picks_columns_)
            write_note(fmt::format("note: no header names the inputs, so the columns are taken as {}\n",
                                   fmt::join(names_, ", ")));
        return std::move(numbers_);
    }

private:
    void report(std::string_view part, std::string message) {
        diagnostics_.error({file_, static_cast<std::uint32_t>(part.data() - file_->text().data())},
                           std::move(message));
    }

    void read_line(std::string_view line) {
        Cells cells = cells_of(line);
        const auto numbers = static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), number_in));
        if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty(); }))
            return;
        // A spreadsheet's #N/A is no comment.
        const std::string_view start = trimmed(line, " \t");
        const bool is_error_cell = start.size() > 1 && start[1] >= 'A' && start[1] <= 'Z' &&
                                   cells.size() == width_ && cells[0].find(' ') == std::string_view::npos;
        if (start.starts_with('#') && !is_error_cell)
            return in_rows_ ? void() : void(read_header(cells_of(start.substr(1))));
        while (cells.size() > width_ && cells.back().empty()) cells.pop_back();
        // A title may have a number in it, and a row a slip.
        const bool is_row = in_rows_ || has_header_ || number_in(cells[0]) ||
                            cells[0].find_first_of("#+-.0123456789") == 0 || is_no_heading(cells) ||
                            (cells.size() == width_ && numbers > 0) || 2 * numbers > cells.size();
        if (is_row) return read_row(cells);
        text_ = line;
        has_header_ = read_header(cells) ||
                      (cells.size() == width_ && width_ > 1 &&
                       line.find_first_of(",;\t") != std::string_view::npos && !cells.back().empty());
    }

    /// Whether it has the names of all the inputs.
    bool read_header(const Cells& cells) {
        std::vector<std::size_t> found;
        std::optional<std::string_view> repeated;
        for (const std::string& name : names_) {
            auto cell = std::find(cells.begin(), cells.end(), name);
            if (cell == cells.end())
                cell = std::find_if(cells.begin(), cells.end(),
                                    [&](std::string_view c) { return is_heading_of(c, name); });
            if (cell == cells.end()) continue;
            found.push_back(static_cast<std::size_t>(cell - cells.begin()));
            if (const auto twin = std::find(cell + 1, cells.end(), *cell); twin != cells.end())
                repeated = *twin;
        }
        partial_header_.reset();
        if (!found.empty() && found.size() < names_.size() && cells.size() == width_)
            partial_header_ = cells[0];
        if (found.empty() || found.size() < names_.size()) return false;
        if (repeated) report(*repeated, fmt::format("an earlier column is called '{}' too", *repeated));
        columns_ = found;
        width_ = cells.size();
        return picks_columns_ = true;
    }

    void read_row(const Cells& cells) {
        in_rows_ = true;
        if (const auto header = std::exchange(partial_header_, std::nullopt))
            report(*header,
                   fmt::format("this header names only some of the inputs: {}", fmt::join(names_, ", ")));
        if (cells.size() != width_)
            return report(cells[0], fmt::format("expected {} number{} in this row, found {}", width_,
                                                width_ == 1 ? "" : "s", cells.size()));
        for (const std::size_t column : columns_) read_number(cells[column]);
    }

    void read_number(std::string_view cell) {
        const auto number = number_in(cell);
        if (!number)
            return report(
                cell, cell.empty() ? "a number is missing here" : fmt::format("'{}' is not a number", cell));
        numbers_.push_back(*number);
        const std::size_t mark = cell.find_first_of(".,");
        if (mark != std::string_view::npos &&
            std::exchange(decimal_mark_, cell[mark]) == (cell[mark] == '.' ? ',' : '.'))
            report(cell,
                   "some numbers have a point and others a comma; write them without thousands separators");
    }

    std::shared_ptr<const SourceFile> file_;
    std::span<const std::string> names_;
    std::vector<std::size_t> columns_;
    std::size_t width_;
    std::optional<std::string_view> text_;  // The latest line above the rows.
    std::optional<std::string_view> partial_header_;
    bool has_header_ = false;
    bool picks_columns_ = false;
    bool in_rows_ = false;
    char decimal_mark_ = 0;
    std::vector<float> numbers_;
    Diagnostics diagnostics_;
};

}  // namespace

Result<std::vector<float>> read_number_rows(const std::shared_ptr<const SourceFile>& file, std::size_t width,
                                            std::span<const std::string> names) {
    return RowReader(file, width, names).read();
}

}  // namespace formic::cli
