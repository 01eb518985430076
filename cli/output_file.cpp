#include "output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "console.hpp"

namespace formic::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

std::error_code write_and_close(std::FILE* stream, std::string_view text) {
    if (stream == nullptr) return last_error();
    std::error_code error;
    if (std::fwrite(text.data(), 1, text.size(), stream) != text.size()) error = last_error();
    if (std::fclose(stream) != 0 && !error) error = last_error();
    return error;
}

// Writes a new file beside the old one, and then gives it the old one's name.
std::error_code replace(const fs::path& path, const fs::file_status& old, std::string_view text) {
    if (fs::exists(old) && access(path.c_str(), W_OK) != 0) return last_error();
    std::error_code error;
    const fs::path target = fs::weakly_canonical(path, error);  // A link stays a link.
    if (error) return error;
    const fs::path draft = fs::path(target).replace_filename(fmt::format(".formic-{}.tmp", getpid()));
    std::FILE* stream = std::fopen(draft.c_str(), "wbx");
    if (stream == nullptr) return last_error();
    error = write_and_close(stream, text);
    if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (!error) fs::rename(draft, target, error);
    if (std::error_code ignored; error) fs::remove(draft, ignored);
    return error;
}

}  // namespace

Status write_file(const std::string& path, std::string_view text) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    const bool replaceable = !fs::exists(old) || fs::is_regular_file(old);  // A pipe or a device is not.
    error = replaceable ? replace(path, old, text) : write_and_close(std::fopen(path.c_str(), "wb"), text);
    if (!error) return {};
    return error_in(path, "cannot write the file: " + error.message());
}

}  // namespace formic::cli
