#include "convert.hpp"

#include <algorithm>
#include <filesystem>

#include "console.hpp"
#include "formats/library.hpp"
#include "formats/loader.hpp"
#include "formats/yaml_writer.hpp"
#include "output_file.hpp"
#include "scenario/find.hpp"

namespace formic::cli {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

bool uses(const model::State& state, const std::string& file) {
    if (state.use) {
        const fs::path used = fs::path(state.use->where.file->name()).parent_path() / state.use->value;
        if (same_file(used, file) || same_file(scenario::complete_path(used.string()).value_or(""), file))
            return true;
    }
    return std::any_of(state.children.begin(), state.children.end(),
                       [&](const model::State& child) { return uses(child, file); });
}

Status check_output(const ConvertCommand& command, const model::Behavior& expanded) {
    const std::string& path = command.output;
    if (same_file(command.file, path))
        return error_in(path, "this is the input; give the output another name");
    if (uses(expanded.root, path))
        return error_in(path, "the input uses this file; give the output another name");
    // YAML under such a name could not be loaded, and the arguments may be the wrong way round.
    if (scenario::names_another_format(path))
        return error_in(path, "convert writes YAML; give the output the ending .yaml");
    return {};
}

}  // namespace

Status convert(const ConvertCommand& command) {
    const auto loaded = formats::load_behaviors({&command.file, 1});
    if (!loaded) return loaded.error();
    // The loaded model has the used files inside it, so the input is read once more as it is written.
    formats::Draft draft = formats::read_draft(command.file);
    if (!draft.model || draft.diagnostics.failed()) return draft.diagnostics.to_error();
    if (command.output == "-") {
        write_output(formats::write_yaml(*draft.model));
        return {};
    }
    if (Status fine = check_output(command, loaded->front().model); !fine) return fine;
    formats::rebase_uses(*draft.model, command.file, command.output);
    return write_file(command.output, formats::write_yaml(*draft.model));
}

}  // namespace formic::cli
