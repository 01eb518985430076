#include "tools/tune/copies.hpp"

#include <fstream>
#include <iterator>
#include <string>

#include <fmt/core.h>

#include "base/output_file.hpp"

namespace formic::tuning {

bool is_taken(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

std::filesystem::path name_for_copy(const std::filesystem::path& path, std::string_view ending,
                                    const std::function<bool(const std::filesystem::path&)>& unfit) {
    std::string stem = path.string();
    stem.resize(stem.size() - (stem.ends_with(ending) ? ending.size() : path.extension().string().size()));
    for (unsigned number = 1;; ++number) {
        std::filesystem::path name = fmt::format("{}.{}{}", stem, number, ending);
        if (!is_taken(name) && !(unfit && unfit(name))) return name;
    }
}

Status make_copy(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::ifstream file(from, std::ios::binary);
    if (!file) return file_failure(from.string(), "read");
    return write_file(to.string(), std::string(std::istreambuf_iterator<char>(file), {}));
}

}  // namespace formic::tuning
