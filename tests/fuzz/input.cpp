#include "fuzz/input.hpp"

#include <sanitizer/common_interface_defs.h>

#include <cstdlib>

#include "support/temporary_folder.hpp"

namespace formic::fuzz {

void insist(bool holds, std::string_view promise) {
    if (holds) return;
    // The fuzzer closes standard error.
    __sanitizer_report_error_summary(("broken promise: " + std::string(promise)).c_str());
    std::abort();
}

std::size_t pick(std::string_view& input, std::size_t count) {
    if (input.empty()) return 0;
    const auto byte = static_cast<unsigned char>(input.front());
    input.remove_prefix(1);
    return byte % count;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + separator.size());
    }
    parts.push_back(text);
    return parts;
}

std::vector<SourceText> files_in(std::string_view input, std::string_view name) {
    std::vector<SourceText> files;
    for (const std::string_view part : split(input, "\n=== ")) {
        const std::string_view heading = files.empty() ? "" : part.substr(0, part.find('\n'));
        files.push_back({files.empty() ? name : heading, part.substr(heading.size())});
    }
    return files;
}

std::string scratch_file(std::string_view name, std::string_view contents) {
    static const testing::TemporaryFolder folder;
    testing::overwrite(folder / name, contents);
    return folder / name;
}

}  // namespace formic::fuzz
