// Finding the header of a transition table, and what its columns mean.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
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

inline constexpr std::size_t most_rows_above_header = 100;

// Headings of what belongs to a state, as `joined_words_of` gives them.
inline constexpr std::string_view initial_headings =
    " initial start isinitial isstart initialstate startstate ";
inline constexpr std::string_view accepting_headings =
    " accepting accept accepted final isaccepting isfinal acceptingstate finalstate ";

TableColumn column_meant_by(const std::string& heading);

/// The likeliest first.
std::string separators_to_try(std::string_view text);

struct TableHeader {
    std::vector<Text> headings;
    std::vector<TableColumn> columns;
    CsvReader rows;                 ///< Those below the header.
    std::optional<Text> initial{};  ///< As a row above the header has it.
};

/// What a row below the header may be instead of a transition. It is one after all if others name its state.
enum class Aside : std::uint8_t { None, Totals, Header, OtherHeader };
Aside aside_in(const std::vector<Text>& cells, const TableHeader& header);

inline constexpr std::string_view other_header_complaint =
    "this header has its columns in another order than the first; put them in the same order";

/// Finds the separator too. Reports a file with no header, or a header with a column twice.
std::optional<TableHeader> find_table_header(const std::shared_ptr<const SourceFile>& file,
                                             Diagnostics& diagnostics);

}  // namespace formic::formats
