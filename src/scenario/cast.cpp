#include "scenario/cast.hpp"

#include <filesystem>
#include <set>

#include <formic/load.hpp>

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

}  // namespace

Result<std::vector<Program>> load_cast(std::vector<std::string> paths) {
    std::set<std::string> known;
    while (true) {
        auto programs = load_all(paths);
        if (!programs) return programs;
        const std::vector<std::string> more = files_of_the_missing(*programs, known);
        if (more.empty()) return programs;
        paths.insert(paths.end(), more.begin(), more.end());
    }
}

}  // namespace formic::scenario
