// The short values that FLL, FCL and YAML share, such as `triangle 0 1 2` and `centroid 200`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "fuzzy/names.hpp"
#include "fuzzy/system.hpp"

namespace formic::formats {

/// Takes a value word by word. It reports the first error, and after that is at its end and gives zeros.
class Phrase {
public:
    Phrase(Text text, Diagnostics& diagnostics);

    [[nodiscard]] bool at_end() const { return peek().empty(); }
    [[nodiscard]] std::string_view peek() const;
    Text word(std::string_view what);
    /// All the words that are left.
    Text rest();
    double number();
    /// Whether the next word begins as a name does, and is no number such as `inf`.
    [[nodiscard]] bool at_name() const;
    std::uint32_t whole_number(std::uint32_t least, std::uint32_t most);
    bool flag();
    /// The index of the next word among `names`.
    std::size_t keyword(std::span<const std::string_view> names, std::string_view what);
    /// Reports a word that is left over.
    void finish();

private:
    void advance();
    void fail_to_find(std::string_view what, const std::string& hint = {});

    Text text_;
    Diagnostics& diagnostics_;
    std::size_t offset_ = 0;
    bool failed_ = false;
};

/// A shape with its numbers or inputs, a formula after `function`, or a bare number for a constant.
fuzzy::Term read_term(Text name, Phrase& phrase);
std::string spell_term(const fuzzy::Term& term);

/// The dialect that a comment such as `# dialect: fuzzylite8` names.
std::optional<fuzzy::Dialect> dialect_in_comment(std::string_view comment);

/// A part of a file, without the blanks around it.
Text trimmed_text(const std::shared_ptr<const SourceFile>& file, std::string_view part, std::size_t offset);

}  // namespace formic::formats
