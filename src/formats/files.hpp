#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <formic/result.hpp>

#include "base/source.hpp"

namespace formic::formats {

inline constexpr std::size_t largest_file = std::size_t{32} << 20U;

/// Takes the bytes of a text file as they were saved.
Result<std::shared_ptr<const SourceFile>> decode_file(std::string name, std::string_view bytes);

/// A relative path starts at `folder`, or else at the working folder. The source is called `path`.
Result<std::shared_ptr<const SourceFile>> read_file(const std::string& path,
                                                    const std::filesystem::path& folder = {});

/// The folder that a file is or would be in, with no link and no `..` in its path.
std::filesystem::path real_folder_of(const std::filesystem::path& file);

}  // namespace formic::formats
