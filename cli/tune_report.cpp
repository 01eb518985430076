#include "tune_report.hpp"

#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include <formic/reflection.hpp>

#include "formats/files.hpp"
#include "json.hpp"
#include "tools/tune/settings.hpp"

namespace formic::cli {
namespace {

using tuning::Part;

std::string fitness_text(double fitness) {
    return std::isnan(fitness) ? "none" : fmt::format("{:.6g}", fitness);
}

std::string change_text(const TunedValue& value, Part::Kind kind) {
    if (kind == Part::Kind::Network) return fmt::format("{} weights", value.winner.size());
    if (kind == Part::Kind::Param) return fmt::format("{:.7g} -> {:.7g}", value.start[0], value.winner[0]);
    return fmt::format("[{:.4g}] -> [{:.4g}]", fmt::join(value.start, ", "), fmt::join(value.winner, ", "));
}

std::string summary_json(const Tuned& tuned, const tuning::Arena& arena, const std::string& plot) {
    const auto scores = [](const TuneScores& of) -> Json {
        return {{"training", of.training}, {"unseen", of.unseen}};
    };
    Json::object_t values;
    for (std::size_t i = 0; i < tuned.values.size(); ++i) {
        const auto& [name, start, winner] = tuned.values[i];
        const Part::Kind kind = arena.subject.genome.parts()[i].kind;
        if (kind != Part::Kind::Network)
            values.emplace_back(name, kind == Part::Kind::Param ? Json(winner[0]) : Json(winner));
    }
    return json_line({{"scenario", arena.scenario.name},
                      {"generations", tuned.history.back().number},
                      {"start", scores(tuned.start)},
                      {"winner", scores(tuned.winner)},
                      {"values", values},
                      {"files", tuned.files},
                      {"plot", plot}});
}

// What to add to a behaviour that does not load the file yet.
std::string advice_on_loading(const std::filesystem::path& file, const tuning::Arena& arena,
                              std::size_t behavior) {
    const std::string source(arena.subject.programs[behavior].reflection().file);
    const auto path = (formats::real_folder_of(file) / file.filename())
                          .lexically_proximate(formats::real_folder_of(source));
    const std::optional<Text>& loaded = arena.subject.genome.start().own[behavior].tuned;
    if (loaded && path == std::filesystem::path(loaded->value).lexically_normal()) return {};
    return fmt::format("; to use it, put 'tuned: {}' in {}", path.string(), source);
}

}  // namespace

std::string tuning_heading(const tuning::Arena& arena) {
    const TuneSettings& settings = arena.settings;
    return fmt::format(
        "{}: numbers to tune {}, method {}, population {}, seeds {}, generations {}\n\n"
        "generation  best so far         best       median  failed\n",
        arena.scenario.name, arena.subject.genome.bounds().size(),
        tuning::method_names[static_cast<std::size_t>(settings.method)], settings.population, settings.seeds,
        settings.generations);
}

std::string generation_line(const Generation& generation, bool json) {
    const auto& [number, best_so_far, best, median, failed] = generation;
    if (json) {
        return json_line({{"generation", number},
                          {"best_so_far", best_so_far},
                          {"best", best},
                          {"median", median},
                          {"failed", failed}});
    }
    return fmt::format("{:10} {:>12} {:>12} {:>12} {:7}\n", number, fitness_text(best_so_far),
                       fitness_text(best), fitness_text(median), failed);
}

std::string tuning_summary(const Tuned& tuned, const tuning::Arena& arena, const std::string& plot,
                           bool json) {
    if (json) return summary_json(tuned, arena, plot);
    std::string text = fmt::format("\n{:10} {:>12} {:>12}\n", "seeds", "training", "unseen");
    for (const auto& [name, scores] : {std::pair("start", tuned.start), std::pair("winner", tuned.winner)}) {
        text += fmt::format("{:10} {:>12} {:>12}\n", name, fitness_text(scores.training),
                            fitness_text(scores.unseen));
    }
    text += '\n';
    const std::vector<Part>& parts = arena.subject.genome.parts();
    std::vector<std::size_t> behaviors;  // In step with the files.
    for (std::size_t i = 0; i < parts.size(); ++i) {
        text += fmt::format("{}: {}\n", parts[i].name, change_text(tuned.values[i], parts[i].kind));
        if (behaviors.empty() || behaviors.back() != parts[i].behavior)
            behaviors.push_back(parts[i].behavior);
    }
    text += fmt::format("\nWrote {}\n", plot);
    for (std::size_t i = 0; i < tuned.files.size(); ++i)
        text += fmt::format("Wrote {}{}\n", tuned.files[i],
                            advice_on_loading(tuned.files[i], arena, behaviors[i]));
    return text;
}

}  // namespace formic::cli
