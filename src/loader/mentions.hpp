// What the text of a file rules out, without parsing it. False is certain; true is not.
#pragma once

#include <string_view>

#include <formic/load.hpp>

namespace formic::loader {

/// Whether `word` may be a part of any string in the file.
bool may_mention(SourceText file, std::string_view word);
/// Whether the file may have `key: value`, or the attribute `key="value"`.
bool may_set(SourceText file, std::string_view key, std::string_view value);

}  // namespace formic::loader
