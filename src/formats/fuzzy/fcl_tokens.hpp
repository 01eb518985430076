#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"

namespace formic::formats {

/// The words and signs of an FCL file, without its comments. After an error it is at its end.
class FclTokens {
public:
    FclTokens(std::shared_ptr<const SourceFile> file, Diagnostics& diagnostics);
    FclTokens(const FclTokens&) = delete;
    FclTokens& operator=(const FclTokens&) = delete;

    /// Empty at the end.
    [[nodiscard]] std::string_view peek() const { return token_; }
    [[nodiscard]] std::string_view peek_second() const { return token_from(offset_ + token_.size()); }
    [[nodiscard]] Location where() const;
    [[nodiscard]] const std::vector<std::string>& comments() const { return comments_; }
    /// Letter case does not count.
    [[nodiscard]] bool at(std::string_view word) const;
    bool take(std::string_view word);
    void expect(std::string_view word);
    /// The index of the next word among `words`, or their number after an error.
    std::size_t one_of(std::initializer_list<std::string_view> words);
    Text name(std::string_view what);
    /// A name that may have spaces: the words up to the end of their line, or to one of `stops`. It may be
    /// empty.
    Text title(std::initializer_list<std::string_view> stops);
    double number();
    /// All the text before a `;` or before one of `stops`.
    Text statement(std::initializer_list<std::string_view> stops);
    void fail(const Location& place, std::string message);
    void fail_to_find(std::string_view what, const std::string& hint = {});

private:
    void blank_comments();
    [[nodiscard]] std::string_view token_from(std::size_t offset) const;
    void advance();

    std::shared_ptr<const SourceFile> file_;
    Diagnostics& diagnostics_;
    std::string text_;
    std::vector<std::string> comments_;
    std::size_t offset_ = 0;
    std::string_view token_;
    bool failed_ = false;
};

}  // namespace formic::formats
