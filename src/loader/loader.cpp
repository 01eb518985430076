#include "loader/loader.hpp"

#include <formic/load.hpp>

#include "loader/library.hpp"

namespace formic {

using formats::Draft;
using formats::Library;
using formats::read_draft;

Result<std::vector<formats::LoadedBehavior>> formats::load_behaviors(std::span<const std::string> paths) {
    std::vector<Draft> drafts;
    for (const std::string& path : paths) drafts.push_back(read_draft(path));
    Library library(std::move(drafts), Library::Search::AlsoBesideTheFile);
    const Result<std::vector<Program>> programs = library.compile_all();
    if (!programs) return programs.error();
    std::vector<LoadedBehavior> loaded;
    for (const Program& program : *programs) loaded.push_back({{}, program});
    auto next = loaded.begin();
    for (Draft& draft : std::move(library).take_drafts()) {
        if (draft.model) (next++)->model = std::move(*draft.model);
    }
    return loaded;
}

Result<Program> load(std::string_view path) {
    std::vector<Draft> drafts;
    drafts.push_back(read_draft(std::string(path)));
    return Library(std::move(drafts), Library::Search::AlsoBesideTheFile).compile(0);
}

Result<std::vector<Program>> load_all(std::span<const std::string> paths) {
    const auto loaded = formats::load_behaviors(paths);
    if (!loaded) return loaded.error();
    std::vector<Program> programs;
    for (const formats::LoadedBehavior& behavior : *loaded) programs.push_back(behavior.program);
    return programs;
}

Result<Program> load_text(SourceText source, std::span<const SourceText> others) {
    std::vector<Draft> drafts;
    drafts.push_back(read_draft(source));
    for (const SourceText& other : others) drafts.push_back(read_draft(other));
    return Library(std::move(drafts), Library::Search::DraftsOnly).compile(0);
}

}  // namespace formic
