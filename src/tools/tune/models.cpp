#include "tools/tune/models.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "compiler/compile.hpp"
#include "loader/origin.hpp"

namespace formic::tuning {
namespace {

using runtime::Origin;

// One of the origin's files as the compiler got it, in the company of those that were loaded together.
Result<model::Behavior> model_in(const Origin& origin, std::size_t file) {
    loader::Library library = loader::library_of(origin);
    if (file >= origin.given) library.add(origin.files[file].path, origin.files[file].source);
    const std::size_t index = std::min<std::size_t>(file, origin.given);
    const Result<Program> program = library.compile(index);
    std::optional<model::Behavior> model = library.model_of(index);
    // Of another behaviour only the declarations are needed, so its code may be broken.
    if (!program && (file == origin.own || !model)) return program.error();
    return std::move(*model);
}

}  // namespace

Result<Models> Models::of(std::span<const Program> programs) {
    Models models;
    for (const Program& program : programs) {
        const Origin& origin = runtime::ProgramData::of(program).origin;
        if (origin.files.empty()) {
            return Error(fmt::format(
                "this '{}' comes from a search; to tune it again, load it with its values", program.name()));
        }
        if (models.find(program.name()) != nullptr)
            return Error(fmt::format("two of the programs are called '{}'", program.name()));
        auto model = model_in(origin, origin.own);
        if (!model) return model.error();
        models.own.push_back(std::move(*model));
    }
    for (std::size_t i = 0; i < programs.size(); ++i) models.find_neighbours(programs[i], models.own[i]);
    if (const auto again = models.compile_own(); !again) return again.error();
    return models;
}

// Only compiling shows which others a behaviour asks for.
void Models::find_neighbours(const Program& program, const model::Behavior& behavior) {
    const Origin& origin = runtime::ProgramData::of(program).origin;
    std::deque<model::Behavior> found;
    const auto look_for = [&](std::string_view name) -> const model::Behavior* {
        if (const model::Behavior* known = find(name)) return known;
        for (std::size_t i = 0; i < origin.files.size(); ++i) {
            auto model = model_in(origin, i);
            if (model && model->name.value == name) return &found.emplace_back(std::move(*model));
        }
        return nullptr;
    };
    for (const Text& kind : behavior.kinds) look_for(kind.value);  // A fitness can ask about these.
    Diagnostics ignored;
    compiler::compile(behavior, look_for, ignored);
    neighbours_.insert(neighbours_.end(), found.begin(), found.end());
}

const model::Behavior* Models::find(std::string_view name) const {
    for (const auto* list : {&own, &neighbours_}) {
        for (const model::Behavior& behavior : *list) {
            if (behavior.name.value == name) return &behavior;
        }
    }
    return nullptr;
}

Result<Program> Models::compile(const model::Behavior& behavior) const {
    Diagnostics diagnostics;
    auto program = compiler::compile(
        behavior, [this](std::string_view name) { return find(name); }, diagnostics);
    if (!program) return diagnostics.to_error();
    return runtime::ProgramData::wrap(std::move(*program));
}

Result<std::vector<Program>> Models::compile_own() const {
    std::vector<Program> programs;
    for (const model::Behavior& behavior : own) {
        auto program = compile(behavior);
        if (!program) return program.error();
        programs.push_back(std::move(*program));
    }
    return programs;
}

}  // namespace formic::tuning
