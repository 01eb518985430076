#pragma once

#include "program/memory_description.hpp"
#include "save/bytes.hpp"

namespace formic::runtime {

/// Reads the description as saves and recordings of version 1 have it. The rest of those is as it is today.
MemoryDescription read_description_of_version_1(ByteReader& reader);

}  // namespace formic::runtime
