#include "scenario/cast.hpp"

#include <filesystem>
#include <set>

#include "formats/library.hpp"
#include "runtime/program_data.hpp"
#include "scenario/find.hpp"

namespace formic::scenario {
namespace {

std::optional<std::string> find_beside(const Location& place, const std::string& behavior) {
    return complete_path(std::filesystem::path(place.file->name()).replace_filename(behavior).string());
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

Result<std::vector<Program>> compile_all(const std::vector<formats::Draft>& drafts) {
    formats::Library library(drafts, formats::Library::Search::AlsoBesideTheFile);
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
    return formats::read_draft(SourceText{file.name(), file.text()});
}

Result<std::vector<Program>> load_cast(std::vector<formats::Draft> drafts) {
    std::set<std::string> known;
    while (true) {
        auto programs = compile_all(drafts);
        if (!programs) return programs;
        const std::vector<std::string> more = files_of_the_missing(*programs, known);
        if (more.empty()) return programs;
        for (const std::string& path : more) drafts.push_back(formats::read_draft(path));
    }
}

}  // namespace formic::scenario
