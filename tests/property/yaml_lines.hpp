// Pieces of a YAML file, as lines that are not yet indented.
#pragma once

#include <string>
#include <vector>

#include "property/dice.hpp"

namespace formic::property {

using Lines = std::vector<std::string>;

inline void append(Lines& lines, const Lines& more) {
    lines.insert(lines.end(), more.begin(), more.end());
}

inline Lines nested(const std::string& head, const Lines& body) {
    Lines lines{head};
    for (const std::string& line : body) lines.push_back("  " + line);
    return lines;
}

inline std::string to_text(const Lines& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return text;
}

inline std::string in_quotes(const std::string& code) {
    return '"' + code + '"';
}

/// As a list or as a `|` block.
inline Lines statement_lines(Dice& dice, const std::string& key, Lines statements) {
    if (dice.chance(0.5)) return nested(key + ": |", statements);
    for (std::string& statement : statements) statement = "- " + in_quotes(statement);
    return nested(key + ":", statements);
}

}  // namespace formic::property
