#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/output_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "formats/document.hpp"
#include "formats/files.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/attachments.hpp"
#include "loader/library.hpp"
#include "neural/weights.hpp"
#include "tools/onnx/import.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/read.hpp"

namespace formic::cli {
namespace {

namespace fs = std::filesystem;
using scenario::same_file;

bool leads_to(const std::optional<Text>& path, const std::string& file) {
    if (!path) return false;
    const fs::path used = fs::path(path->where.file->name()).parent_path() / path->value;
    return same_file(used, file) || same_file(scenario::complete_path(used.string()).value_or(""), file);
}

bool uses(const model::TreeNode& node, const std::string& file) {
    return leads_to(node.file, file) || std::ranges::any_of(node.children, [&](const model::TreeNode& child) {
               return uses(child, file);
           });
}

bool uses(const model::State& state, const std::string& file) {
    const auto is_it = [&](const Text& path) { return leads_to(path, file); };
    return std::ranges::any_of(state.use, is_it) || (state.tree && uses(*state.tree, file)) ||
           std::ranges::any_of(state.children, [&](const model::State& child) { return uses(child, file); });
}

bool uses(const model::Behavior& behavior, const std::string& file) {
    const auto is_in_it = [&](const auto& declared) { return leads_to(declared.file, file); };
    return uses(behavior.root, file) || leads_to(behavior.tuned, file) ||
           std::ranges::any_of(behavior.fuzzy, is_in_it) ||
           std::ranges::any_of(behavior.networks, is_in_it) ||
           std::ranges::any_of(behavior.trees,
                               [&](const model::Subtree& subtree) { return uses(subtree.tree, file); });
}

Status check_output(const ConvertCommand& command, const model::Behavior& expanded) {
    const std::string& path = command.output;
    if (same_file(command.file, path))
        return error_in(path, "this is the input; give the output another name");
    if (uses(expanded, path)) return error_in(path, "the input uses this file; give the output another name");
    // YAML under such a name could not be loaded, and the arguments may be the wrong way round.
    if (scenario::names_another_format(path) || loader::attachment_kind(path) != loader::AttachmentKind::None)
        return error_in(path, "convert writes YAML; give the output the ending .yaml");
    return {};
}

bool has_keys(const std::string& path) {
    const auto file = formats::read_file(path);
    Diagnostics ignored;
    const auto document = file ? formats::parse_document(*file, ignored) : std::nullopt;
    return document && !document->entries.empty();
}

// A behaviour or a scenario may be in use, so it stays where it is. Other content goes to a copy.
Status make_room_for_yaml(const std::string& path) {
    if (!scenario::has_content(path) || scenario::holds_written_behavior(path)) return {};
    if (has_keys(path)) return error_in(path, scenario::objection_to_replacing("not as convert writes it"));
    std::error_code error;
    std::string copy;
    for (unsigned number = 1; copy.empty() || fs::exists(fs::symlink_status(copy, error)); ++number)
        copy = fmt::format("{}.{}.bak", path, number);
    if (!fs::copy_file(path, copy, error)) return error_in(copy, "cannot write the file: " + error.message());
    write_note(fmt::format("note: what was in {} is kept in {}\n", path, copy));
    return {};
}

bool holds_weights(const std::string& path) {
    const auto file = formats::read_file(path);
    Diagnostics ignored;
    return file && neural::read_weights(*file, ignored);
}

Status convert_network(const ConvertCommand& command) {
    if (command.output != "-" && loader::attachment_kind(command.output) != loader::AttachmentKind::Weights)
        return error_in(command.output,
                        "a network is written as weights; give the output the ending .weights");
    if (command.output != "-" && scenario::has_content(command.output) && !holds_weights(command.output))
        return error_in(command.output, scenario::objection_to_replacing("no network's weights"));
    auto network = onnx::import_network(command.file, command.tensor);
    if (!command.tensor && network && !network->uses_input()) {
        const std::vector<std::string> policies = onnx::policy_tensors(command.file);
        if (policies.empty())
            return error_in(command.file, "no output depends on the input; name a tensor with --tensor");
        network = onnx::import_network(command.file, policies.front());
        write_note(fmt::format(
            "note: the first output is a constant, so this is '{}'; --tensor can choose among: {}\n",
            policies.front(), fmt::join(policies, ", ")));
    }
    if (!network) return network.error();
    if (command.output != "-") return write_file(command.output, neural::write_weights(*network));
    write_output(neural::write_weights(*network));
    return {};
}

}  // namespace

Status execute(const ConvertCommand& command) {
    if (loader::attachment_kind(command.file) == loader::AttachmentKind::Onnx)
        return convert_network(command);
    if (command.tensor) return error_in(command.file, "--tensor is for an ONNX file");
    auto draft = scenario::read_behavior(command.file, "convert takes a behaviour");
    if (!draft) return draft.error();
    // The library's copy gets the used files inside it, and `draft` stays as it is written.
    loader::Library library({*draft});
    if (const Result<Program> program = library.compile(0); !program && !library.is_only_a_base(0))
        return program.error();
    if (draft->model->scripted)
        return error_in(command.file, "YAML cannot hold Lua functions; write their code as strings");
    if (command.output == "-") {
        write_output(formats::write_yaml(*draft->model));
        return {};
    }
    if (Status fine = check_output(command, *library.model_of(0)); !fine) return fine;
    if (Status room = make_room_for_yaml(command.output); !room) return room;
    formats::rebase_uses(*draft->model, command.file, command.output);
    return write_file(command.output, formats::write_yaml(*draft->model));
}

}  // namespace formic::cli
