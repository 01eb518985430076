// The cells of a file that a spreadsheet has saved.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/source.hpp"

namespace formic::formats {

/// As many columns as a spreadsheet has.
inline constexpr std::size_t widest_table = 16'384;

/// Reads rows as RFC 4180 has them, with any line ending. Cells lose their quotes and the space around them.
class CsvReader {
public:
    /// A space as the separator stands for any run of spaces and tabs.
    CsvReader(std::shared_ptr<const SourceFile> file, char separator)
        : file_(std::move(file)), separator_(separator) {}

    /// A row has at least one cell. There is none at the end of the file, or from a `problem` on.
    std::optional<std::vector<Text>> next_row();
    /// What ended the reading early, and where.
    [[nodiscard]] const std::optional<Text>& problem() const { return problem_; }
    /// Goes on at the next line after the start of the latest row, also after a `problem`.
    void skip_line();
    [[nodiscard]] std::size_t offset() const { return next_; }

private:
    Text read_cell();
    std::string read_quoted();

    std::shared_ptr<const SourceFile> file_;
    char separator_;
    std::size_t row_start_ = 0;
    std::size_t next_ = 0;
    std::optional<Text> problem_;
};

/// The complaint about a cell such as `#REF!`, which a spreadsheet has left in the place of a value.
std::optional<std::string> objection_to_cell(const std::string& cell);

}  // namespace formic::formats
