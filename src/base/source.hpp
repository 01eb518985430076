// Text that remembers where it was written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <formic/result.hpp>

namespace formic {

class SourceFile {
public:
    /// The line and the column of a byte, as a `Diagnostic` has them.
    struct Position {
        std::size_t offset;
        std::uint32_t line;
        std::uint32_t column;
    };

    /// `text` is UTF-8. It may be an excerpt that starts at `first_line` of the file.
    SourceFile(std::string name, std::string text, std::uint32_t first_line = 1);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Counting from 1. Empty if there is none.
    [[nodiscard]] std::string line(std::uint32_t number) const;
    /// It counts on from `earlier` if that is before `offset` on the same line, which helps on a long line.
    [[nodiscard]] Position position(std::size_t offset, const Position& earlier = {}) const;
    [[nodiscard]] Diagnostic diagnose(std::size_t offset, std::string message) const;

private:
    std::string name_;
    std::string text_;
    std::uint32_t first_line_;
    std::vector<std::uint32_t> line_starts_;
};

/// A range of bytes in a file.
struct Location {
    std::shared_ptr<const SourceFile> file;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;

    [[nodiscard]] Diagnostic diagnose(std::string message) const;
};

namespace runtime {
class Script;
}

/// A function of a scripting language that stands in the place of code.
struct ScriptFunction {
    std::shared_ptr<const runtime::Script> script;
    std::uint32_t index = 0;
};

/// A string from a file. `where` covers it as written, with any quotes, escapes and folded lines.
struct Text {
    std::string value;
    Location where;
    std::shared_ptr<const ScriptFunction> function{};  ///< If set, `value` is only a label for it.

    /// Where byte `index` of the value was written.
    [[nodiscard]] Location at(std::size_t index) const;
};

/// `Text::at` for many bytes of one text. It goes through a long text once, not once for each.
class TextLocator {
public:
    explicit TextLocator(const Text& text) : text_(&text) {}

    [[nodiscard]] Location at(std::size_t index);

private:
    const Text* text_;
    std::vector<std::size_t> marks_;  ///< How much of what was written lies before evenly spaced bytes.
};

}  // namespace formic
