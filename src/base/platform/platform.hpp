// What Formic needs of an operating system beyond the standard library. Each system has a source file here.
#pragma once

#include <cstdio>
#include <filesystem>

namespace formic::platform {

/// Of a file or a folder that exists. If false, `errno` says why.
bool may_write(const std::filesystem::path& path);
/// Waits until the disk has what was flushed. If false, `errno` says why.
bool sync_to_disk(std::FILE& file);
/// The same for the names in a folder. True if the system offers no way to ask for it.
bool sync_folder(const std::filesystem::path& folder);
/// Makes a file that is held until it is closed or its process ends. If null, `errno` says why: `EEXIST` if
/// the name is taken.
std::FILE* create_held(const std::filesystem::path& path);
/// Removes a plain file that nobody holds. False if nothing of that name can be opened.
bool remove_unless_held(const std::filesystem::path& path);
/// Whether two functions are in the same executable or shared library.
bool in_same_binary(const void* a, const void* b);

}  // namespace formic::platform
