#include "tools/tune/arena/arena.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "formats/files.hpp"
#include "formats/reading.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/run.hpp"
#include "tools/tune/checkpoint.hpp"
#include "tools/tune/settings.hpp"

namespace formic::tuning {
namespace {

using formats::Node;
using scenario::Scenario;

struct Section {
    std::optional<Text> fitness;
    std::vector<Text> values;
    TuneSettings settings;
};

Section read_section(const Node& map, Diagnostics& diagnostics) {
    Section section;
    std::vector<std::string_view> keys{"fitness", "values"};
    for (const NamedSetting& setting : named_settings) {
        keys.push_back(setting.name);
        if (const Node* node = map.find(setting.name))
            read_setting(setting, *node, section.settings, diagnostics);
    }
    const bool spelt_right = formats::check_keys(map, keys, "'tune'", diagnostics);
    if (const Node* fitness = map.find("fitness")) {
        section.fitness =
            formats::read_text(*fitness, "an expression such as avg(ants, delivered)", diagnostics);
    } else if (spelt_right) {
        diagnostics.error(map.text.where, "'tune' needs 'fitness', as in {fitness: 'avg(ants, delivered)'}");
    }
    if (const Node* values = map.find("values")) {
        constexpr std::string_view what = "the name of a param, a fuzzy system or a network";
        if (formats::one_or_many(*values).empty()) formats::report_expected(*values, what, diagnostics);
        for (const Node& item : formats::one_or_many(*values)) {
            if (auto name = formats::read_text(item, what, diagnostics))
                section.values.push_back(std::move(*name));
        }
    }
    return section;
}

// Where the scenario gives some agents a value of its own for the part, if it does.
const Text* override_of(const TunedPart& part, const Scenario& scenario) {
    const auto overrides = [&](const scenario::AgentEntry& entry, const scenario::Setting& setting) {
        return part.kind == TunedPart::Kind::Param &&
               std::ranges::count(entry.behaviors(), part.behavior) > 0 &&
               setting.name.value == part.keys.front();
    };
    for (const scenario::AgentEntry& entry : scenario.agents) {
        for (const scenario::Setting& setting : entry.settings) {
            if (overrides(entry, setting)) return &setting.name;
        }
    }
    for (const scenario::Step& step : scenario.steps) {
        const auto* set = std::get_if<scenario::SetStep>(&step);
        if (set != nullptr && set->who && overrides(scenario.agents[set->who->entry], set->setting))
            return &set->setting.name;
    }
    return nullptr;
}

// Gives a note for each. It is an error if the parts were asked for by name, or if no other is left.
std::vector<std::string> drop_overridden(std::vector<TunedPart>& parts, const Scenario& scenario,
                                         bool asked_for, Diagnostics& diagnostics) {
    std::vector<Diagnostic> dropped;
    std::erase_if(parts, [&](const TunedPart& part) {
        const Text* setting = override_of(part, scenario);
        if (setting == nullptr) return false;
        dropped.push_back(setting->where.diagnose(
            fmt::format("'{}' cannot be tuned, because the scenario sets it", part.name)));
        return true;
    });
    if (!dropped.empty() && (asked_for || parts.empty())) diagnostics.add(Error(dropped));
    std::vector<std::string> notes;
    notes.reserve(dropped.size());
    for (const Diagnostic& note : dropped)
        notes.push_back(fmt::format("{}:{}:{}: note: {}", note.file, note.line, note.column, note.text));
    return notes;
}

void refuse_reloads(const Scenario& scenario, Diagnostics& diagnostics) {
    for (const scenario::Step& step : scenario.steps) {
        if (const auto* reload = std::get_if<scenario::Reload>(&step))
            diagnostics.error(reload->where, "a scenario that is tuned cannot reload a behaviour");
        if (const auto* refusal = std::get_if<scenario::RefusedStep>(&step)) diagnostics.add(refusal->error);
    }
}

// The contents of the saves that the scenario loads and has not made itself.
std::vector<std::string> outside_saves(const Scenario& scenario) {
    std::vector<std::string> contents;
    std::set<std::filesystem::path> made;
    const auto normal = [](const Text& path) { return std::filesystem::path(path.value).lexically_normal(); };
    for (const scenario::Step& step : scenario.steps) {
        if (const auto* save = std::get_if<scenario::Save>(&step)) made.insert(normal(save->path));
        const auto* load = std::get_if<scenario::Load>(&step);
        if (load == nullptr || made.contains(normal(load->path))) continue;
        if (auto bytes = read_bytes(load->path.value, runtime::save_file))
            contents.push_back(std::move(*bytes));
    }
    return contents;
}

class Onlooker final : public scenario::Listener {
public:
    void faulted(const scenario::FaultReport& report) override {
        if (report.expected || fault) return;
        fault = report.diagnostic;
        fault->text = fmt::format("{} has faulted: {}", report.agent, fault->text);
    }
    void broke_invariant(const Diagnostic& failure) override { fault = fault.value_or(failure); }
    void refused(const Error& error) override { refusal = refusal.value_or(error); }

    std::optional<Diagnostic> fault;
    std::optional<Error> refusal;
};

}  // namespace

Result<TuneScenario> TuneScenario::read(const std::string& path) {
    const auto file = formats::read_file(path);
    if (!file) return file.error();
    auto scenario = scenario::read_scenario(*file);
    if (!scenario) return scenario.error();
    auto models = Models::of(scenario->behaviors);
    if (!models) return models.error();

    Diagnostics diagnostics;
    const Node root = *formats::parse_document(*file, diagnostics);
    const Node* map = root.find("tune");
    if (map == nullptr) {
        return error_at(root.text.where,
                        "this scenario does not say what is good; add 'tune', with a 'fitness' under it");
    }
    refuse_reloads(*scenario, diagnostics);
    if (diagnostics.failed()) return diagnostics.to_error();
    Section section = read_section(*map, diagnostics);
    section.settings.seed = scenario->seed;
    auto jury =
        section.fitness ? compile_fitness(*section.fitness, *scenario, *models, diagnostics) : std::nullopt;
    std::vector<TunedPart> parts = choose_parts(models->own, section.values, diagnostics);
    auto notes = drop_overridden(parts, *scenario, !section.values.empty(), diagnostics);
    if (parts.empty() && !diagnostics.failed()) diagnostics.error(map->text.where, nothing_to_tune);
    if (diagnostics.failed()) return diagnostics.to_error();

    std::vector<std::string> texts = outside_saves(*scenario);
    texts.push_back((*file)->text());
    TuneSubject subject{scenario->behaviors,
                        {std::move(*models), parts},
                        fingerprint(scenario->behaviors, texts, parts),
                        scenario->inputs};
    return TuneScenario{std::move(*scenario), std::move(subject), std::move(*jury), section.settings,
                        std::move(notes)};
}

Result<TrialResult> TuneScenario::play(std::span<const Program> candidate, std::uint64_t seed) const {
    Scenario trial = scenario;
    trial.behaviors.assign(candidate.begin(), candidate.end());
    trial.seed = seed;
    Onlooker onlooker;
    Result<double> fitness = no_fitness;
    const auto judge = [&](scenario::Stage& stage) {
        if (!onlooker.fault) fitness = measure(jury, trial, stage);
    };
    const auto summary = scenario::run(trial, {.saves_in_memory = true, .at_end = judge}, onlooker);
    if (onlooker.refusal) return *onlooker.refusal;
    if (onlooker.fault) return TrialResult{no_fitness, onlooker.fault};
    if (!summary) return summary.error();
    if (!fitness) return fitness.error();
    return TrialResult{*fitness};
}

}  // namespace formic::tuning
