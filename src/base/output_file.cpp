#include "base/output_file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "base/platform/platform.hpp"

namespace formic {
namespace {

namespace fs = std::filesystem;

FileHandle open_file(const fs::path& path, const char* mode) {
    return {std::fopen(path.string().c_str(), mode), &std::fclose};
}

Error failure(const std::string& path, std::string_view action, std::error_code error) {
    return error_in(path, fmt::format("cannot {} the file: {}", action, error.message()));
}

// So that a link stays a link, also one to a file that does not exist yet.
fs::path target_of(fs::path path, std::error_code& error) {
    error.clear();
    constexpr int most_links = 40;
    std::error_code missing;
    for (int links = 0; fs::is_symlink(path, missing) && !error; ++links) {
        path = path.parent_path() / fs::read_symlink(path, error);
        if (links == most_links) error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    }
    return path;
}

}  // namespace

Error error_in(std::string path, std::string message) {
    return Error(std::vector{Diagnostic{std::move(message), std::move(path)}});
}

Error file_failure(const std::string& path, std::string_view action) {
    return failure(path, action, {errno, std::generic_category()});
}

bool append_to(std::FILE& file, std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), &file) == bytes.size() && std::fflush(&file) == 0;
}

Result<FileHandle> replace_file(const std::string& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) {  // A pipe or a device cannot be replaced.
        FileHandle file = open_file(path, "wb");
        if (!file || !append_to(*file, bytes)) return file_failure(path, "write");
        return file;
    }
    if (fs::exists(old) && !platform::may_write(path)) return file_failure(path, "write");
    const fs::path target = target_of(path, error);
    if (error) return failure(path, "write", error);

    fs::path draft;
    FileHandle file(nullptr, &std::fclose);
    for (unsigned attempt = 0; !file; ++attempt) {  // Another thread, or a crash, may have taken a name.
        draft = fs::path(target).replace_filename(
            fmt::format(".formic-{}-{}.tmp", platform::process_id(), attempt));
        file = open_file(draft, "wbx");
        if (!file && errno != EEXIST) return file_failure(path, "write");
    }
    if (!append_to(*file, bytes) || !platform::sync_to_disk(*file)) error = {errno, std::generic_category()};
    if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (!error) fs::rename(draft, target, error);
    if (!error) return file;
    std::error_code ignored;
    fs::remove(draft, ignored);
    return failure(path, "write", error);
}

Status write_file(const std::string& path, std::string_view bytes) {
    const auto file = replace_file(path, bytes);
    return file ? Status() : file.error();
}

}  // namespace formic
