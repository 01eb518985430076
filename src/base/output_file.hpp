// Writing files so that a failure leaves the earlier one whole.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include <formic/result.hpp>

namespace formic {

using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A problem with a file as a whole.
Error error_in(std::string path, std::string message);
/// What `errno` says, after `action`, such as "read".
Error file_failure(const std::string& path, std::string_view action);

/// Writes a new file beside the old one, and then gives it the old one's name. It stays open for more.
Result<FileHandle> replace_file(const std::string& path, std::string_view bytes);
Status write_file(const std::string& path, std::string_view bytes);
/// Hands the bytes to the system. False if that failed.
bool append_to(std::FILE& file, std::string_view bytes);

}  // namespace formic
