#include "tools/scenario/find.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "base/output_file.hpp"
#include "formats/files.hpp"
#include "formats/text_forms.hpp"
#include "loader/library.hpp"
#include "save/parcels.hpp"
#include "tools/scenario/read.hpp"

namespace formic::scenario {
namespace {

namespace fs = std::filesystem;

std::string ending_of(const fs::path& path) {
    return formats::fold_case(path.extension().string());
}

bool is_document(const fs::path& path) {
    const std::string ending = ending_of(path);
    return ending == ".yaml" || ending == ".yml" || ending == ".json";
}

// A game can give these any ending.
bool is_save_or_recording(const std::string& path) {
    std::string start(runtime::signature_bytes, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start.starts_with(runtime::save_file.magic) || start.starts_with(runtime::recording_file.magic);
}

bool may_be_scenario(const std::string& path) {
    if (is_save_or_recording(path)) return false;
    const auto file = formats::read_file(path);
    if (!file) return true;
    const Result<bool> answer = is_scenario(*file);
    return !answer || *answer;
}

Result<std::vector<std::string>> scenarios_at(const std::string& path) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) return std::vector{path};
    std::vector<std::string> files;
    if (const Status listed = list_files(path, files); !listed) return listed.error();
    std::erase_if(files,
                  [](const std::string& file) { return !is_document(file) || !may_be_scenario(file); });
    std::ranges::sort(files);
    return files;
}

}  // namespace

Status list_files(const std::string& folder, std::vector<std::string>& files) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (std::error_code ignored; entry->is_regular_file(ignored)) {
            files.push_back(entry->path().string());
        }
    }
    return error ? error_in(folder, "cannot search this folder: " + error.message()) : Status();
}

std::optional<std::string> complete_path(const std::string& path) {
    for (const std::string_view ending : loader::behavior_endings()) {
        std::string whole = path + std::string(ending);
        if (std::error_code ignored; fs::is_regular_file(whole, ignored)) return whole;
    }
    return std::nullopt;
}

bool names_another_format(const std::string& path) {
    const std::string ending = ending_of(path);
    return ending != ".yaml" && ending != ".yml" &&
           std::ranges::count(loader::behavior_endings(), ending) > 0;
}

bool same_file(const std::string& a, const std::string& b) {
    std::error_code error;
    if (fs::equivalent(a, b, error)) return true;
    // They may not be there yet.
    const fs::path real = fs::weakly_canonical(fs::absolute(a, error), error);
    return !error && real == fs::weakly_canonical(fs::absolute(b, error), error);
}

std::optional<std::string> objection_to_writing(const std::string& path, std::span<const std::string> inputs,
                                                std::string_view ending) {
    if (std::ranges::any_of(inputs, [&](const auto& input) { return same_file(path, input); }))
        return "the run uses this file; give the output another name";
    if (is_document(path) || names_another_format(path))
        return fmt::format("this ending is for behaviours and scenarios; use another, such as {}", ending);
    std::error_code error;
    const bool has_content = fs::is_regular_file(path, error) && !fs::is_empty(path, error);
    if ((ending == ".snap" || ending == ".rec") && has_content && !is_save_or_recording(path))
        return "this file exists, and is no save or recording; delete it, or give the output another name";
    return std::nullopt;
}

Result<std::vector<std::string>> find_scenarios(std::span<const std::string> paths) {
    std::vector<std::string> found;
    std::set<fs::path> seen;
    for (const std::string& path : paths) {
        const auto files = scenarios_at(path);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            if (seen.insert(fs::path(file).lexically_normal()).second) found.push_back(file);
        }
    }
    if (found.empty()) return Error(fmt::format("found no scenario in '{}'", fmt::join(paths, "', '")));
    return found;
}

}  // namespace formic::scenario
