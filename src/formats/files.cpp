#include "formats/files.hpp"

#include <array>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>
#include <utf8proc.h>

#include "base/diagnostics.hpp"
#include "base/output_file.hpp"

namespace formic::formats {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::size_t valid_utf8_length(std::string_view text) {
    std::size_t valid = 0;
    while (valid < text.size()) {
        if (static_cast<unsigned char>(text[valid]) < 0x80) {
            ++valid;
            continue;
        }
        utf8proc_int32_t character = 0;
        const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + valid),
                                             static_cast<utf8proc_ssize_t>(text.size() - valid), &character);
        if (length <= 0) break;
        valid += static_cast<std::size_t>(length);
    }
    return valid;
}

}  // namespace

Result<std::shared_ptr<const SourceFile>> decode_file(std::string name, std::string_view bytes) {
    if (bytes.size() > largest_file) {
        return error_in(std::move(name), fmt::format("the file is larger than {} MiB", largest_file >> 20U));
    }
    if (bytes.find('\0') != std::string_view::npos) {
        return error_in(std::move(name), "the file is binary or UTF-16; save it as UTF-8 text");
    }
    if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    auto file = std::make_shared<const SourceFile>(std::move(name), std::string(bytes));
    if (const std::size_t valid = valid_utf8_length(bytes); valid < bytes.size()) {
        return error_at({file, static_cast<std::uint32_t>(valid)},
                        "this is not UTF-8; save the file with the UTF-8 encoding");
    }
    return file;
}

Result<std::shared_ptr<const SourceFile>> read_file(const std::string& path,
                                                    const std::filesystem::path& folder) {
    const std::string whole_path = (folder / path).string();
    const FileHandle stream(std::fopen(whole_path.c_str(), "rb"), &std::fclose);
    if (!stream) return file_failure(path, "read");
    std::string bytes;
    std::array<char, 4096> chunk{};
    while (bytes.size() <= largest_file && std::feof(stream.get()) == 0) {
        const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), stream.get());
        if (std::ferror(stream.get()) != 0) return file_failure(path, "read");
        bytes.append(chunk.data(), count);
    }
    return decode_file(path, bytes);
}

std::filesystem::path real_folder_of(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored).parent_path(), ignored);
}

}  // namespace formic::formats
