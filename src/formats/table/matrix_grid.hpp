// Finding a matrix of states by events in a file, and which way round it is.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/source.hpp"
#include "formats/draft.hpp"

namespace formic::formats {

/// A matrix with its states down the side, whichever way it was written. Any row or column may yet turn out
/// to be a comment or a total.
struct MatrixGrid {
    struct Entry {
        std::size_t state;
        std::size_t event;
        Text cell;
    };

    std::vector<Text> states;  ///< With their marks.
    std::vector<Text> events;
    std::vector<Entry> entries;  ///< Those that are not blank.
    Names names;                 ///< Of the states, without their marks.
    bool action_first = false;
    Location header;
    std::optional<Text> initial;  ///< As a row above the header has it.
    std::optional<Text> problem;
};

/// There is none unless the cells name the states of one side, or both sides have the same names.
std::optional<MatrixGrid> find_matrix(const std::shared_ptr<const SourceFile>& file);

}  // namespace formic::formats
