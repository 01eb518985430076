#include "formats/table/matrix_cells.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "formats/table/table_cells.hpp"

namespace formic::formats {
namespace {

/// Takes the text up to the first of the characters, or else all.
std::string_view take_until(std::string_view& text, std::string_view ends, std::size_t from = 0) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends, from));
    text.remove_prefix(taken.size());
    return trim(taken);
}

/// Takes a guard that the text starts with, if its bracket is closed, and gives what is inside.
std::string_view take_guard(std::string_view& text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size() && text.starts_with('['); ++at) {
        if (text[at] == '[') ++depth;
        if (text[at] != ']' || --depth > 0) continue;
        const std::string_view inside = text.substr(1, at - 1);
        text.remove_prefix(at + 1);
        return trim(inside);
    }
    return {};
}

std::string_view without_lead_in(std::string_view target) {
    for (const std::string_view lead_in :
         {"else:", "else ", "->", "-->", "=>", "→", "⇒", "go to ", "goto "}) {
        if (target.size() > lead_in.size() &&
            std::ranges::equal(target.substr(0, lead_in.size()), lead_in, {}, small_letter))
            target = trim(target.substr(lead_in.size()));
    }
    return target;
}

bool is_state(std::string_view name, const Names& states) {
    return states.contains(read_marks({std::string(name)}).name.value);
}

/// Of a set such as `{p, q}`, or of a name with a remark after it.
std::string_view first_member(std::string_view text) {
    text = trim(text, "{[( ");
    return take_until(text, ",;()]}\r\n");
}

}  // namespace

CellBranch take_branch(std::string_view& text, const Names& states, bool action_first) {
    const std::string_view whole = trim(text);
    text = {};
    if (is_state(whole, states) || is_not_applicable(whole)) return {whole};
    if (const std::size_t slash = whole.rfind('/'); action_first && slash != std::string_view::npos)
        return {.next = trim(whole.substr(slash + 1)), .action = trim(whole.substr(0, slash))};

    std::string_view rest = whole;
    CellBranch branch{.when = take_guard(rest)};
    if (rest.empty() && is_state(first_member(whole), states)) return {whole};  // A set in square brackets.
    rest = trim(rest);
    const std::size_t own_slash = is_not_applicable(rest.substr(0, 3)) ? 3 : 0;
    branch.next = without_lead_in(take_until(rest, branch.when.empty() ? "[/" : "/\r\n", own_slash));
    if (branch.when.empty()) branch.when = take_guard(rest);
    if (trim(rest).starts_with('/')) {
        rest = trim(rest).substr(1);
        branch.action = take_until(rest, branch.when.empty() ? "" : "\r\n");
    }
    if (!take_until(rest, "\r\n").empty()) return {whole};
    if (branch.when == "else") branch.when = {};
    text = trim(rest);
    return branch;
}

bool names_a_state(std::string_view cell, const Names& states, bool action_first) {
    const std::string_view next = take_branch(cell, states, action_first).next;
    return is_state(next, states) || is_state(first_member(next), states);
}

}  // namespace formic::formats
