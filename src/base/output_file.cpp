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

constexpr unsigned most_drafts = 4096;

// Writers in one folder take the lowest free number, so drafts can be found without listing the folder.
fs::path draft_beside(fs::path target, unsigned number) {
    return target.replace_filename(fmt::format(".formic-{}.tmp", number));
}

// Those of writers that were killed. Writers that have finished leave gaps among them.
void remove_abandoned_drafts(const fs::path& target) {
    constexpr unsigned longest_gap = 16;
    for (unsigned number = 0, gap = 0; gap < longest_gap; ++number)
        gap = platform::remove_unless_held(draft_beside(target, number)) ? 0 : gap + 1;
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

    remove_abandoned_drafts(target);
    fs::path draft;
    FileHandle file(nullptr, &std::fclose);
    for (unsigned number = 0; !file; ++number) {
        if (number == most_drafts) return file_failure(path, "write");
        draft = draft_beside(target, number);
        file.reset(platform::create_held(draft));
        if (!file && errno != EEXIST) return file_failure(path, "write");
    }
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (!error && (!append_to(*file, bytes) || !platform::sync_to_disk(*file)))
        error = {errno, std::generic_category()};
    if (!error) fs::rename(draft, target, error);
    if (error) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        return failure(path, "write", error);
    }
    if (!platform::sync_folder(target.parent_path())) return file_failure(path, "write");
    return file;
}

Status write_file(const std::string& path, std::string_view bytes) {
    const auto file = replace_file(path, bytes);
    return file ? Status() : file.error();
}

}  // namespace formic
