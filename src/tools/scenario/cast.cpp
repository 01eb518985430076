// Loads the behaviours of a scenario.
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "formats/files.hpp"
#include "loader/library.hpp"
#include "program/program_data.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

namespace fs = std::filesystem;

std::string nearest_file(const fs::path& missing) {
    std::error_code error;
    if (fs::exists(missing, error)) return {};
    NearestName nearest(missing.filename().string());
    for (fs::directory_iterator file(missing.parent_path() / ".", error), end; !error && file != end;
         file.increment(error)) {
        nearest.consider(file->path().filename().string());
    }
    return nearest.hint();
}

std::optional<std::string> find_beside(const Location& place, const std::string& behavior) {
    return complete_path(fs::path(place.file->name()).replace_filename(behavior).string());
}

std::vector<std::string> files_of_the_missing(const std::vector<Program>& programs,
                                              std::set<std::string>& known) {
    for (const Program& program : programs) known.emplace(program.name());
    std::vector<std::string> files;
    for (const Program& program : programs) {
        const runtime::ProgramData& spawner = runtime::ProgramData::of(program);
        for (const runtime::Effect& effect : spawner.effects) {
            if (effect.kind != runtime::Effect::Kind::Spawn || known.contains(effect.behavior)) continue;
            auto file = find_beside(spawner.where, effect.behavior);
            if (!file)
                file = find_beside(effect.event.where, effect.behavior);  // It is in a file that is used.
            if (!file) continue;
            known.insert(effect.behavior);
            files.push_back(*file);
        }
    }
    return files;
}

Result<std::vector<Program>> compile_all(const std::vector<formats::Draft>& drafts,
                                         std::span<const formats::Draft> present) {
    std::vector<formats::Draft> all = drafts;
    all.insert(all.end(), present.begin(), present.end());
    loader::Library library(std::move(all));
    Diagnostics diagnostics;
    std::vector<Program> programs;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        if (auto program = library.compile(i, diagnostics)) programs.push_back(std::move(*program));
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    return programs;
}

}  // namespace

formats::Draft draft_of(const SourceFile& file) {
    return loader::read_draft(SourceText{file.name(), file.text()});
}

std::optional<formats::Draft> read_named_behavior(const Text& path, Diagnostics& diagnostics) {
    const auto file = formats::read_file(path.value);
    if (file) return draft_of(**file);
    const Diagnostic& cause = file.error().diagnostics().front();
    if (cause.line > 0) return loader::read_draft(path.value);
    diagnostics.error(path.where, fmt::format("'{}': {}{}", path.value, cause.text,
                                              diagnostics.full() ? "" : nearest_file(path.value)));
    return std::nullopt;
}

Result<std::vector<Program>> load_cast(std::vector<formats::Draft>& drafts,
                                       std::span<const formats::Draft> present) {
    std::set<std::string> known;
    for (const formats::Draft& draft : present) known.insert(draft.model->name.value);
    while (true) {
        auto programs = compile_all(drafts, present);
        if (!programs) return programs;
        const std::vector<std::string> more = files_of_the_missing(*programs, known);
        if (more.empty()) return programs;
        for (const std::string& path : more) drafts.push_back(loader::read_draft(path));
    }
}

}  // namespace formic::scenario
