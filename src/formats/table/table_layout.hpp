// A table has a row for each transition, or is a matrix of states by events.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "base/diagnostics.hpp"
#include "formats/table/matrix.hpp"
#include "formats/table/table_columns.hpp"

namespace formic::formats {

using TableLayout = std::variant<TableHeader, Matrix>;

/// Reports a file that is neither.
std::optional<TableLayout> find_table(const std::shared_ptr<const SourceFile>& file,
                                      Diagnostics& diagnostics);

}  // namespace formic::formats
