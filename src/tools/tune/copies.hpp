// Keeping the results of earlier searches.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include <formic/result.hpp>

namespace formic::tuning {

/// A link takes its name even if it leads nowhere.
bool is_taken(const std::filesystem::path& path);

/// The first of `ant.1.tuned.yaml`, `ant.2.tuned.yaml` and so on that is neither taken nor `unfit`. `ending`
/// stands in the place of the path's own.
std::filesystem::path name_for_copy(const std::filesystem::path& path, std::string_view ending,
                                    const std::function<bool(const std::filesystem::path&)>& unfit = {});

/// The copy is on the disk when this returns.
Status make_copy(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace formic::tuning
