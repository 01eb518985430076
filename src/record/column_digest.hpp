#pragma once

#include <cstdint>
#include <string_view>

namespace formic::runtime {

/// A checksum that keeps up with the cache, and is the same on every instruction set. It finds chance
/// differences, not forged ones. Recordings hold its values.
using ColumnDigest = std::uint64_t (*)(std::string_view bytes);

ColumnDigest column_digest_for(std::int64_t vector_target);

}  // namespace formic::runtime
