// What Formic needs of an operating system beyond the standard library. Each system has a source file here.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

namespace formic::platform {

/// Of a file or a folder that exists. If false, `errno` says why.
bool may_write(const std::filesystem::path& path);
/// Waits until the disk has what was flushed. If false, `errno` says why.
bool sync_to_disk(std::FILE& file);
std::uint64_t process_id();
/// Whether two functions are in the same executable or shared library.
bool in_same_binary(const void* a, const void* b);

}  // namespace formic::platform
