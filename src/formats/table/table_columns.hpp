// Finding the header of a transition table, and what its columns mean.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/diagnostics.hpp"
#include "formats/csv.hpp"

namespace formic::formats {

enum class TableColumn : std::uint8_t {
    State,
    Event,
    Next,
    When,
    Do,
    Comment,      ///< Its heading says so.
    Unsupported,  ///< Its heading promises an effect that a table cannot have.
    Other,
};

struct TableHeader {
    std::vector<Text> headings;
    std::vector<TableColumn> columns;
    CsvReader rows;  ///< Those below the header.
};

/// Finds the separator too. Reports a file with no header, or a header with a column twice.
std::optional<TableHeader> find_table_header(const std::shared_ptr<const SourceFile>& file,
                                             Diagnostics& diagnostics);

}  // namespace formic::formats
