#include "tools/scenario/find.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "formats/files.hpp"
#include "formats/text_forms.hpp"
#include "formats/yaml/yaml_writer.hpp"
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

std::string start_of_file(const std::string& path) {
    std::string start(4096, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start;
}

// A game can give these any ending.
bool is_save_or_recording(const std::string& path) {
    const std::string start = start_of_file(path);
    return start.starts_with(runtime::save_file.magic) || start.starts_with(runtime::recording_file.magic);
}

// What the file is, unless it is an earlier output of the kind that has this ending.
std::optional<std::string_view> other_kind(const std::string& start, std::string_view ending) {
    const auto unless = [](bool same, std::string_view kind) {
        return same ? std::nullopt : std::optional(kind);
    };
    if (ending == ".html")
        return unless(formic::contains(start, R"(id="formic-export">)"), "no exported page");
    if (ending == ".svg")
        return unless(start.starts_with("<svg ") && formic::contains(start, ">Fitness: "),
                      "no fitness curve");
    if (start.starts_with(runtime::save_file.magic)) return unless(ending == ".snap", "a save");
    if (start.starts_with(runtime::recording_file.magic)) return unless(ending == ".rec", "a recording");
    return "no save or recording";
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
    const auto kind = has_content(path) ? other_kind(start_of_file(path), ending) : std::nullopt;
    return kind ? std::optional(objection_to_replacing(*kind)) : std::nullopt;
}

bool has_content(const std::string& path) {
    std::error_code error;
    return fs::is_regular_file(path, error) && !fs::is_empty(path, error);
}

std::string objection_to_replacing(std::string_view kind) {
    return fmt::format(
        "cannot write the file: it exists, and is {}; delete it, or give the output another name", kind);
}

bool holds_written_behavior(const std::string& path) {
    const formats::Draft draft = loader::read_draft(path);
    return draft.model && !draft.diagnostics.failed() &&
           formats::write_yaml(*draft.model) == draft.source->text();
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
