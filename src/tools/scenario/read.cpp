#include "tools/scenario/read.hpp"

#include <array>
#include <filesystem>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "formats/files.hpp"
#include "formats/reading.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;

constexpr std::array<std::string_view, 10> scenario_keys{"scenario", "format", "seed",   "dt",    "globals",
                                                         "host",     "agents", "always", "steps", "tune"};

bool has_scenario_keys(const Node& root) {
    return root.find("scenario") != nullptr || root.find("agents") != nullptr ||
           root.find("steps") != nullptr;
}

// A number, or one over another such as `1/64`.
std::optional<double> read_fraction(const Node& node, Diagnostics& diagnostics) {
    const std::size_t slash = node.text.value.find('/');
    if (slash == std::string::npos) return formats::read_number(node, diagnostics);
    const auto side = [&](std::size_t first, std::size_t length) {
        Node part = node;
        part.text.value = trim(node.text.value.substr(first, length), " ");
        return formats::read_number(part, diagnostics);
    };
    const std::optional<double> above = side(0, slash);
    const std::optional<double> below = side(slash + 1, std::string::npos);
    if (!above || !below) return std::nullopt;
    return *above / *below;
}

void read_dt(Reader& reader, const Node& node) {
    const std::optional<double> dt = read_fraction(node, reader.diagnostics);
    if (!dt) return;
    if (*dt > 0 && to_flicks(*dt) < longest_time) {
        reader.scenario.dt = *dt;
    } else {
        formats::report_expected(node, "a time above 0, such as 1/60 or 10ms", reader.diagnostics);
    }
}

void read_header(Reader& reader, const Node& root) {
    Diagnostics& diagnostics = reader.diagnostics;
    if (const Node* format = root.find("format"); format != nullptr && format->text.value != "1") {
        formats::report_expected(*format, "1, the only format that this version of Formic reads",
                                 diagnostics);
    }
    if (const Node* name = root.find("scenario")) {
        reader.scenario.name = formats::read_text(*name, "a name", diagnostics).value_or(Text{}).value;
    }
    if (const Node* seed = root.find("seed")) {
        reader.scenario.seed = formats::read_whole_number(*seed, 0, UINT64_MAX, diagnostics).value_or(0);
    }
    if (const Node* dt = root.find("dt")) read_dt(reader, *dt);
}

void read_globals(Reader& reader, const Node& map) {
    for (const auto& [name, value] : formats::read_entries(map, "names and values", reader.diagnostics)) {
        if (auto setting = read_setting(reader, target_for(reader.names, std::nullopt, name, value))) {
            reader.scenario.globals.push_back(std::move(*setting));
        }
    }
}

void check_whole(Reader& reader) {
    add_inputs(reader.scenario, reader.scenario.behaviors);
    check_saves(reader);
    if (!reader.reload_errors.failed()) {  // A broken version may be the one that declares them.
        for (const auto& [name, error] : reader.unclaimed_stand_ins) reader.diagnostics.add(error);
    } else if (reader.diagnostics.failed()) {
        reader.diagnostics.add(reader.reload_errors.to_error());
    }
}

}  // namespace

void add_inputs(Scenario& scenario, std::span<const Program> programs) {
    for (const Program& program : programs) {
        for (const std::string_view file : program.reflection().files) scenario.inputs.emplace_back(file);
    }
}

Result<bool> is_scenario(const std::shared_ptr<const SourceFile>& file) {
    Diagnostics diagnostics;
    const std::optional<Node> root = formats::parse_document(file, diagnostics);
    if (!root) return diagnostics.to_error();
    return has_scenario_keys(*root);
}

Result<Scenario> read_scenario(const std::shared_ptr<const SourceFile>& file,
                               std::optional<std::size_t> crowd_size) {
    Reader reader;
    const std::string& path = file->name();
    const std::optional<Node> root = formats::parse_document(file, reader.diagnostics);
    if (!root) return reader.diagnostics.to_error();
    if (!has_scenario_keys(*root))
        return Error({Diagnostic{"this is no scenario: it has no 'scenario', 'agents' or 'steps'", path}});
    reader.scenario.name = std::filesystem::path(path).stem().string();
    reader.scenario.inputs = {path};
    reader.folder = std::filesystem::path(path).parent_path();
    const bool spelt_right = formats::check_keys(*root, scenario_keys, "a scenario", reader.diagnostics);
    read_header(reader, *root);
    if (const Node* agents = root->find("agents")) {
        read_agents(reader, *agents, crowd_size);
        if (const Node* globals = root->find("globals")) read_globals(reader, *globals);
        if (const Node* host = root->find("host")) read_first_host(reader, *host);
        if (const Node* always = root->find("always")) read_always(reader, *always);
        if (const Node* steps = root->find("steps")) read_steps(reader, *steps);
        check_whole(reader);
    } else if (spelt_right) {
        reader.diagnostics.error(root->text.where, "a scenario needs 'agents'");
    }
    if (reader.diagnostics.failed()) return reader.diagnostics.to_error();
    return std::move(reader.scenario);
}

Result<Scenario> scenario_for_behavior(const SourceFile& file, std::size_t count) {
    std::vector drafts{draft_of(file)};
    const auto programs = load_cast(drafts);
    if (!programs) return programs.error();
    Scenario scenario{.name = std::string(programs->front().name()),
                      .behaviors = *programs,
                      .agents = {{.count = count, .is_group = true}},
                      .inputs = {file.name()}};
    add_inputs(scenario, *programs);
    return scenario;
}

bool holds_scenario(const std::shared_ptr<const SourceFile>& file) {
    // This spares most behaviours from being parsed twice.
    const auto has = [&](std::string_view key) { return formic::contains(file->text(), key); };
    if (!has("scenario") && !has("agents") && !has("steps")) return false;
    const Result<bool> answer = is_scenario(file);
    return answer && *answer;
}

Result<Scenario> plan_for(const std::shared_ptr<const SourceFile>& file, std::optional<std::uint64_t> agents,
                          const std::optional<std::string>& host) {
    Result<Scenario> plan =
        holds_scenario(file) ? read_scenario(file, agents) : scenario_for_behavior(*file, agents.value_or(1));
    if (plan && host) {
        const auto functions = formats::read_file(*host);
        if (!functions) return functions.error();
        plan->host_files.push_back(*functions);
        plan->inputs.push_back(*host);
    }
    return plan;
}

Result<formats::Draft> read_behavior(const std::string& path, const std::string& purpose) {
    const auto file = formats::read_file(path);
    if (!file) return file.error();
    if (holds_scenario(*file)) return error_in(path, "this is a scenario; " + purpose);
    return draft_of(**file);
}

}  // namespace formic::scenario
