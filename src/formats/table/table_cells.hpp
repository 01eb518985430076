// What people write in the cells of a transition table, beside names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace formic::formats {

inline constexpr std::size_t longest_table = 250'000;

/// A cell that is blank, or that the table lacks, is an empty text.
struct TableRow {
    Text state;
    Text event;
    Text next;
    Text when;
    Text action;
};

/// The words of a heading in small letters. A long text has only its first.
std::vector<std::string> words_of(const std::string& heading);
/// The same, with nothing between them.
std::string joined_words_of(const std::string& heading);

bool is_dashes(std::string_view cell);
/// `N/A`, however it is spelt.
bool is_not_applicable(std::string_view cell);
/// Empty, dashes or `N/A`, none of which is ever a name.
bool is_blank(const Text& cell);

/// What a word in the place of a next state stands for, unless a state with a row has that name.
enum class Placeholder : std::uint8_t { None, Nothing, Stay };
Placeholder placeholder_in(const Text& cell);

/// Such as `Total` or `Sum:`.
bool is_total(const std::string& label);
/// A number, perhaps with a unit.
bool is_figure(const Text& cell);
/// Whether the first cell that is filled says `Total`, and the others have figures.
bool looks_like_totals(std::span<const Text> cells);

bool looks_like_code(const Text& cell);
std::optional<bool> yes_or_no(const std::string& cell);

/// A state, without the `->` or `(initial)` of the initial one and the `*` or `(final)` of an accepting one.
struct MarkedName {
    Text name;
    bool initial = false;
    bool accepting = false;
};
MarkedName read_marks(Text cell);

/// The name in a row above the header such as `Initial state: shut`, in one cell or two.
std::optional<Text> initial_state_in(std::span<const Text> cells);

}  // namespace formic::formats
