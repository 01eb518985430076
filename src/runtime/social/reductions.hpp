#pragma once

#include <span>

#include "program/code.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

/// One word of a squad's values, reduced; it may reorder them. For `Best`, the index of the winner, or all
/// ones.
Word reduce(Reduction reduction, std::span<Word> values);

}  // namespace formic::runtime
