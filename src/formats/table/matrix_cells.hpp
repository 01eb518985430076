// The syntax of a cell of a matrix: `[guard] target / action`, where each part may be left out.
#pragma once

#include <string_view>

#include "formats/draft.hpp"

namespace formic::formats {

/// Parts of the text of a cell.
struct CellBranch {
    std::string_view next;
    std::string_view when;
    std::string_view action;
};

/// Takes the first branch off the text. One with a guard ends with its line, and any other with the text.
/// `action_first` is for a table that writes `action / target`.
CellBranch take_branch(std::string_view& text, const Names& states, bool action_first);

/// Whether the cell's first target, or the first of a set of them, is one of the states.
bool names_a_state(std::string_view cell, const Names& states, bool action_first);

}  // namespace formic::formats
