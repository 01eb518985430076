// What the text of a file rules out, without parsing it. False is certain; true is not.
#pragma once

#include <string_view>

#include <formic/load.hpp>

namespace formic::loader {

constexpr bool is_in_word(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

/// Whether `word` may be a part of any string in the file.
bool may_mention(SourceText file, std::string_view word);
/// Whether the file may have `key: value`, or the attribute `key="value"`.
bool may_set(SourceText file, std::string_view key, std::string_view value);

}  // namespace formic::loader
