// The steps that save, load, stream and reload.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/reading.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Draft;
using formats::Node;

std::optional<Text> read_path(Reader& reader, const Node& node, std::string_view what) {
    std::optional<Text> path = formats::read_text(node, what, reader.diagnostics);
    if (!path) return std::nullopt;
    if (path->value.empty() || path->value.find('\0') != std::string::npos) {
        formats::report_expected(node, what, reader.diagnostics);
        return std::nullopt;
    }
    path->value = (reader.folder / path->value).string();
    return path;
}

void check_replaces_one(const Reader& reader, const Draft& draft, const Text& path,
                        std::set<std::string>& replaced, Diagnostics& diagnostics) {
    if (!draft.model) return;
    std::string name = draft.model->name.value;
    std::vector<std::string_view> known;
    for (const Program& program : reader.names.programs()) known.push_back(program.name());
    const auto is_known = [&](std::string_view some) {
        return std::ranges::find(known, some) != known.end();
    };
    for (const Text& earlier : draft.model->renamed_from) {
        if (!is_known(name) && is_known(earlier.value)) name = earlier.value;
    }
    if (!is_known(name)) {
        diagnostics.error(
            path.where,
            fmt::format("this file has the behaviour '{}', and there is none of that name to replace{}", name,
                        did_you_mean(name, known)));
    } else if (!replaced.insert(name).second) {
        diagnostics.error(path.where, fmt::format("an earlier file has the behaviour '{}' too", name));
    }
}

// The new versions, and then the behaviours that only they spawn. Later steps go by them.
Result<std::vector<Program>> switch_versions(Reader& reader, const std::vector<Text>& paths) {
    Diagnostics diagnostics;
    std::vector<Draft> drafts;
    std::set<std::string> replaced;
    for (const Text& path : paths) {
        auto draft = read_named_behavior(path, diagnostics);
        if (!draft) continue;
        check_replaces_one(reader, *draft, path, replaced, diagnostics);
        drafts.push_back(std::move(*draft));
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    std::vector<Draft> cast = reader.cast;
    std::erase_if(cast, [&](const Draft& draft) { return replaced.contains(draft.model->name.value); });
    auto programs = load_cast(drafts, cast);
    if (!programs) return programs;
    if (const Status fits = reader.names.replace(*programs); !fits) return fits.error();
    cast.insert(cast.end(), drafts.begin(), drafts.end());
    reader.cast = std::move(cast);
    reader.library = nullptr;
    return programs;
}

}  // namespace

void read_save(Reader& reader, const Node& node) {
    if (const auto path = read_path(reader, node, "the path of a file to write, such as quick.snap"))
        reader.scenario.steps.emplace_back(Save{*path});
}

void read_load(Reader& reader, const Node& node) {
    if (const auto path = read_path(reader, node, "the path of a save"))
        reader.scenario.steps.emplace_back(Load{*path});
}

void read_stream_out(Reader& reader, const Node& map) {
    if (map.entries.empty())
        formats::report_expected(map, "a label with its agents, such as {cellar: [rats, king]}",
                                 reader.diagnostics);
    for (const auto& [label, names] : map.entries) {
        reader.streamed_labels.insert(label.value);
        reader.scenario.steps.emplace_back(StreamOut{label, read_selections(reader, names)});
    }
}

void read_stream_in(Reader& reader, const Node& node) {
    const auto label = formats::read_text(node, "the label of an earlier 'stream_out'", reader.diagnostics);
    if (!label) return;
    if (!reader.streamed_labels.contains(label->value)) {
        const std::string hint =
            reader.diagnostics.full() ? "" : did_you_mean(label->value, reader.streamed_labels);
        reader.diagnostics.error(
            label->where, fmt::format("no earlier 'stream_out' has the label '{}'{}", label->value, hint));
    }
    reader.scenario.steps.emplace_back(StreamIn{*label});
}

void read_reload(Reader& reader, const Node& node) {
    constexpr std::string_view what = "the path of a behaviour file";
    const std::span<const Node> items = formats::one_or_many(node);
    if (items.empty()) formats::report_expected(node, what, reader.diagnostics);
    std::vector<Text> paths;
    for (const Node& item : items) {
        if (const auto path = read_path(reader, item, what)) paths.push_back(*path);
    }
    if (paths.empty() || !reader.names.complete()) return;
    for (const Text& path : paths) reader.scenario.inputs.push_back(path.value);
    const std::vector<Program> before = reader.names.programs();
    const auto programs = switch_versions(reader, paths);
    reader.after_broken_reload = !programs;
    if (!programs) {
        reader.reload_errors.add(programs.error());
        reader.scenario.steps.emplace_back(RefusedStep{refused_reload(node.text.where, programs.error())});
        return;
    }
    add_inputs(reader.scenario, *programs);
    const auto first_added = programs->begin() + static_cast<std::ptrdiff_t>(paths.size());
    reader.scenario.steps.emplace_back(Reload{node.text.where,
                                              {programs->begin(), first_added},
                                              {first_added, programs->end()},
                                              stand_ins_for_new_functions(reader, before),
                                              invariants_after_reload(reader, node.text.where)});
}

void check_saves(Reader& reader) {
    for (const Step& step : reader.scenario.steps) {
        const auto* save = std::get_if<Save>(&step);
        if (save == nullptr) continue;
        if (const auto objection = objection_to_writing(save->path.value, reader.scenario.inputs, ".snap"))
            reader.diagnostics.error(save->path.where, *objection);
    }
}

}  // namespace formic::scenario
