#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <formic/result.hpp>

#include "base/source.hpp"

namespace formic::cli {

/// Reads a row of `width` numbers from each line, and gives them one row after another. If the inputs have
/// `names` and a header has them all, it picks the columns.
Result<std::vector<float>> read_eval_rows(const std::shared_ptr<const SourceFile>& file, std::size_t width,
                                          std::span<const std::string> names);

}  // namespace formic::cli
