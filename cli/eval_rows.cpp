#include "eval_rows.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "console.hpp"
#include "formats/csv.hpp"
#include "formats/text_forms.hpp"
#include "fuzzy/names.hpp"

namespace formic::cli {
namespace {

using Cells = std::vector<Text>;

constexpr std::size_t longest_label = 200;

std::optional<double> number_in_cell(const Text& cell) {
    constexpr std::string_view typeset_minus = "\u2212";
    std::string text(trim(cell.value, " []'"));
    if (text.starts_with(typeset_minus)) text.replace(0, typeset_minus.size(), "-");
    std::ranges::replace(text, ',', '.');
    return fuzzy::number_in(text);
}

// As in 1,200 and unlike 0,125 or 1,25.
bool may_have_thousands(std::string_view number) {
    number = trim(number, "+-\u2212");
    return number.size() >= 5 && number.size() <= 7 && number[number.size() - 4] == ',' && number[0] != '0';
}

// Without its letter case, and without a unit in brackets at its end.
std::string plain_label(std::string_view label) {
    if (label.find_first_of(")]") == label.size() - 1) label = label.substr(0, label.find_first_of("(["));
    return formats::fold_case(std::string(trim(label.substr(0, longest_label), " ':")));
}

class EvalRowReader {
public:
    /// Reads as far as the first row of numbers.
    EvalRowReader(const std::shared_ptr<const SourceFile>& file, char separator, std::size_t width,
                  std::span<const std::string> names)
        : text_(file->text()),
          csv_(file, separator),
          separator_(separator),
          names_(names),
          columns_(width),
          width_(width) {
        std::iota(columns_.begin(), columns_.end(), 0);
        while ((row_ = next_row()) && !starts_rows(*row_)) {
            heading_ = row_->front();
            if (!picks_columns_) header_problem_.reset();
            has_header_ = read_header(*row_) || (separator != ' ' && width_ > 1 && row_->size() == width_ &&
                                                 !row_->back().value.empty());
        }
        in_rows_ = true;
    }

    /// Where the first row is, unless this separator makes no sense of it.
    [[nodiscard]] std::size_t start_of_rows() const {
        return row_ && is_whole(*row_) ? row_->front().where.offset : std::string_view::npos;
    }

    Result<std::vector<float>> read() && {
        if (heading_ && !row_) report(*heading_, "there is no row of numbers below this");
        if (header_problem_) report(*header_problem_, header_problem_->value);
        for (; row_ && !diagnostics_.full(); row_ = next_row()) read_row(*row_);
        if (doubtful_comma_ && !has_decimal_comma_)
            report(*doubtful_comma_,
                   "this comma may mark decimals or thousands; write a point, or leave it out");
        if (hash_label_ && has_number_label_) report_hash(*hash_label_);
        if (diagnostics_.failed()) return diagnostics_.to_error();
        if (heading_ && !names_.empty() && !picks_columns_)
            write_note(fmt::format("note: no header names the inputs, so the columns are taken as {}\n",
                                   fmt::join(names_, ", ")));
        return std::move(numbers_);
    }

private:
    void report(const Text& cell, std::string message) { diagnostics_.error(cell.where, std::move(message)); }
    void report_hash(const Text& cell) {
        report(cell, "this may be a comment or a row; put a space after '#', or take it out");
    }

    // The next one that is neither empty nor a comment.
    std::optional<Cells> next_row() {
        while (csv_.offset() < text_.size() && !diagnostics_.full()) {
            const std::string_view rest = text_.substr(csv_.offset());
            const std::string_view line = trim(rest.substr(0, rest.find_first_of("\r\n")));
            std::optional<Cells> cells = csv_.next_row();
            if (!cells) {
                // A comment or a title need not be good CSV.
                const bool is_title = !in_rows_ && !has_header_ && std::ranges::none_of(line, is_digit);
                if (!line.starts_with('#') && !is_title) report(*csv_.problem(), csv_.problem()->value);
                csv_.skip_line();
                continue;
            }
            drop_tail(*cells);
            if (!is_comment(*cells)) {
                if (std::ranges::any_of(*cells, [](const Text& cell) { return !cell.value.empty(); }))
                    return cells;
                continue;
            }
            if (line.starts_with('#')) csv_.skip_line();  // A quote in it does not reach the next line.
            if (!in_rows_) read_commented_header(std::move(*cells));
        }
        return std::nullopt;
    }

    // Drops the empty cells and the comment that follow the last column.
    void drop_tail(Cells& cells) const {
        if (cells.size() >= width_ && !cells[0].value.starts_with('#')) {
            std::string& last = cells[width_ - 1].value;
            const std::size_t comment = last.find(" # ");
            if (comment != std::string::npos) last.resize(comment);
            const bool is_next = cells.size() > width_ && cells[width_].value.starts_with('#') &&
                                 number_in_cell(cells[columns_[0]]);
            if (comment != std::string::npos || is_next) cells.resize(width_);
        }
        while (cells.size() > width_ && cells.back().value.empty()) cells.pop_back();
    }

    // A spreadsheet's #N/A is no comment, and neither is a name such as #1.
    [[nodiscard]] bool is_comment(const Cells& cells) const {
        const std::string& first = cells[0].value;
        if (!first.starts_with('#') || formats::objection_to_cell(first)) return false;
        return first == "#" || first.starts_with("# ") || !is_whole(cells);
    }

    // Between spaces, or alone on a line, 1,5 may as well be two numbers.
    [[nodiscard]] bool is_number(const Text& cell) const {
        return number_in_cell(cell) &&
               !(contains(cell.value, ",") && (separator_ == ' ' || (separator_ != ',' && width_ == 1)));
    }

    [[nodiscard]] bool is_whole(const Cells& cells) const {
        return cells.size() == width_ &&
               std::ranges::all_of(columns_, [&](std::size_t column) { return is_number(cells[column]); });
    }

    // A title may have a number in it, and a row a slip: wide digits, or `N/A` in every column.
    bool starts_rows(const Cells& cells) {
        const auto numbers = static_cast<std::size_t>(
            std::ranges::count_if(cells, [](const Text& cell) { return number_in_cell(cell).has_value(); }));
        if (numbers == 0 && read_header(cells)) return false;
        const std::string start = formats::fold_case(cells[0].value.substr(0, longest_label));
        const bool is_uniform =
            cells.size() > 1 && std::ranges::count(cells, cells[0].value, &Text::value) == std::ssize(cells);
        return has_header_ || start.find_first_of("#+-.0123456789") == 0 || number_in_cell(cells[0]) ||
               is_uniform || (cells.size() == width_ && numbers > 0) || 2 * numbers > cells.size();
    }

    void read_commented_header(Cells cells) {
        cells[0].value = std::string(trim(cells[0].value, "# "));
        if (separator_ == ' ') std::erase_if(cells, [](const Text& cell) { return cell.value.empty(); });
        if (read_header(cells)) has_header_ = true;
    }

    // Whether it has the names of all the inputs.
    bool read_header(const Cells& cells) {
        std::vector<std::size_t> found;
        std::optional<Text> problem;
        for (const std::string& name : names_) {
            auto cell = std::ranges::find(cells, name, &Text::value);
            if (cell == cells.end())
                cell = std::ranges::find(cells, formats::fold_case(name),
                                         [](const Text& c) { return plain_label(c.value); });
            if (cell == cells.end()) continue;
            found.push_back(static_cast<std::size_t>(cell - cells.begin()));
            if (const auto twin = std::ranges::find(cell + 1, cells.end(), cell->value, &Text::value);
                twin != cells.end())
                problem = {fmt::format("an earlier column is called '{}' too", twin->value), twin->where};
        }
        if (found.empty()) return false;
        if (found.size() < names_.size()) {
            if (cells.size() == width_ && !picks_columns_)
                header_problem_ = {
                    fmt::format("this header names only some of the inputs: {}", fmt::join(names_, ", ")),
                    cells[0].where};
            return false;
        }
        header_problem_ = problem;
        columns_ = found;
        width_ = cells.size();
        picks_columns_ = true;
        return true;
    }

    void read_row(const Cells& cells) {
        if (cells.size() != width_)
            return report(cells[0], fmt::format("expected {} in this row, found {}",
                                                counted(width_, "number"), cells.size()));
        if (std::ranges::count(columns_, 0) == 0) read_label(cells[0]);
        for (const std::size_t column : columns_) read_number(cells[column]);
    }

    void read_label(const Text& cell) {
        std::string label = plain_label(cell.value);
        std::erase(label, ' ');
        if (is_among(label, " total totals subtotal grandtotal sum average "))
            report(cell, "this row seems to sum up the others; delete it, put '# ' before it, or rename it");
        if (label.starts_with('#') && !is_digit(label[1])) report_hash(cell);
        if (label.starts_with('#')) hash_label_ = cell;
        if (number_in_cell(cell)) has_number_label_ = true;
    }

    void read_number(const Text& cell) {
        if (cell.value.empty()) return report(cell, "a number is missing here");
        if (!is_number(cell)) return report(cell, fmt::format("'{:.60}' is not a number", cell.value));
        numbers_.push_back(static_cast<float>(*number_in_cell(cell)));
        const std::size_t at = cell.value.find_first_of(".,");
        if (at == std::string::npos) return;
        const char mark = cell.value[at];
        if (decimal_mark_ != 0 && decimal_mark_ != mark)
            report(cell,
                   "some numbers have a point and others a comma; write them without thousands separators");
        decimal_mark_ = mark;
        if (mark != ',') return;
        if (separator_ == ';' || !may_have_thousands(cell.value)) has_decimal_comma_ = true;
        if (!doubtful_comma_) doubtful_comma_ = cell;
    }

    std::string_view text_;
    formats::CsvReader csv_;
    char separator_;
    std::span<const std::string> names_;
    std::vector<std::size_t> columns_;
    std::size_t width_;
    std::optional<Cells> row_;
    std::optional<Text> heading_;  // The start of the latest line above the rows.
    std::optional<Text> header_problem_;
    std::optional<Text> doubtful_comma_;
    std::optional<Text> hash_label_;
    bool has_header_ = false;
    bool picks_columns_ = false;
    bool in_rows_ = false;
    bool has_decimal_comma_ = false;
    bool has_number_label_ = false;
    char decimal_mark_ = 0;
    std::vector<float> numbers_;
    Diagnostics diagnostics_;
};

}  // namespace

Result<std::vector<float>> read_eval_rows(const std::shared_ptr<const SourceFile>& file, std::size_t width,
                                          std::span<const std::string> names) {
    // A file has one separator: that which gives the earliest whole row. Failing that, any gives an error.
    char chosen = ' ';
    for (const char separator : {',', '\t', ';'}) {
        if (contains(file->text(), {&separator, 1})) chosen = separator;
    }
    std::size_t earliest = std::string_view::npos;
    for (const char separator : {',', ';', '\t', ' '}) {
        if (separator != ',' && !contains(file->text(), {&separator, 1})) continue;
        const std::size_t start = EvalRowReader(file, separator, width, names).start_of_rows();
        if (start < earliest) chosen = separator;
        earliest = std::min(earliest, start);
    }
    return EvalRowReader(file, chosen, width, names).read();
}

}  // namespace formic::cli
