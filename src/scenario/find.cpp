#include "scenario/find.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "scenario/read.hpp"

namespace formic::scenario {
namespace {

namespace fs = std::filesystem;

bool is_document(const fs::path& path) {
    std::string ending = path.extension().string();
    for (char& c : ending) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return ending == ".yaml" || ending == ".yml" || ending == ".json";
}

Result<std::vector<std::string>> documents_at(const std::string& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) return std::vector{path};
    std::vector<std::string> files;
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;  // Reading the file will report it.
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (is_document(entry->path()) && entry->is_regular_file(ignored)) {
            files.push_back(entry->path().string());
        }
    }
    if (error) return Error({Diagnostic{"cannot search this folder: " + error.message(), path}});
    std::sort(files.begin(), files.end());
    return files;
}

}  // namespace

Result<std::vector<std::string>> find_scenarios(std::span<const std::string> paths) {
    std::vector<std::string> found;
    std::set<fs::path> seen;
    for (const std::string& path : paths) {
        const auto files = documents_at(path);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            if (!seen.insert(fs::path(file).lexically_normal()).second) continue;
            const Result<bool> answer = is_scenario(file);
            if (!answer || *answer) found.push_back(file);
        }
    }
    if (found.empty()) return Error(fmt::format("found no scenario in '{}'", fmt::join(paths, "', '")));
    return found;
}

}  // namespace formic::scenario
