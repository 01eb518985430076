#pragma once

#include <string>
#include <string_view>

#include <formic/result.hpp>

namespace formic::cli {

/// Gives the file this text. If that fails, a file that was there stays as it was.
Status write_file(const std::string& path, std::string_view text);

}  // namespace formic::cli
