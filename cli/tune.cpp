// `formic tune`. Rank 0 runs the search, and hands each round of trials to all ranks, itself included.
#include <cmath>
#include <filesystem>
#include <string>

#include <fmt/format.h>

#include <formic/reflection.hpp>
#include <formic/tune.hpp>

#include "base/output_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "formats/files.hpp"
#include "json.hpp"
#include "save/bytes.hpp"
#include "tools/scenario/find.hpp"
#include "tools/tune/arena/arena.hpp"
#include "tools/tune/settings.hpp"
#include "tune_cluster.hpp"

namespace formic::cli {
namespace {

using tuning::Round;
using tuning::TunedPart;
using tuning::TuneScenario;

Result<TuneScenario> open_arena(const TuneCommand& command) {
    Result<TuneScenario> arena = TuneScenario::read(command.file);
    if (!arena) return arena;
    arena->settings.seed = command.seed.value_or(arena->settings.seed);
    for (const tuning::NamedSetting& setting : tuning::named_settings) {
        const auto given = command.settings.find(tuning::flag_of(setting));
        if (given == command.settings.end()) continue;
        Diagnostics diagnostics;
        const formats::Node node{.kind = formats::Node::Kind::Scalar, .text = {given->second, {}}};
        tuning::read_setting(setting, node, arena->settings, diagnostics);
        if (diagnostics.failed())
            return Error(given->first + ": " + diagnostics.to_error().diagnostics().front().text);
    }
    return arena;
}

// On rank 0, fails unless all ranks have read the same.
Status check_ranks(const Result<TuneScenario>& arena, const Cluster& cluster) {
    const std::string own = arena ? fmt::format("{}", arena->subject.fingerprint) : arena.error().message();
    const std::vector<std::string> all = cluster.gather(own);
    if (!arena) return arena.error();
    for (std::size_t rank = 1; rank < all.size(); ++rank) {
        if (all[rank] == own) continue;
        const bool has_read = all[rank].find("error: ") == std::string::npos;
        return Error(has_read ? fmt::format("rank {} has other versions of the scenario's files", rank)
                              : fmt::format("rank {} cannot read the scenario:\n{}", rank, all[rank]));
    }
    return {};
}

class Team {
public:
    Team(const TuneScenario& arena, const Cluster& cluster, std::uint32_t threads)
        : cluster_(cluster),
          trials_(
              arena.subject.genome,
              [&arena](std::span<const Program> candidate, std::uint64_t seed) {
                  const Result<tuning::TrialResult> verdict = arena.play(candidate, seed);
                  return verdict ? verdict->fitness : tuning::no_fitness;
              },
              threads) {}

    std::vector<double> lead(const Round& round) {
        std::string bytes = runtime::encode(round);
        cluster_.broadcast(bytes);
        std::vector<double> fitness(round.trials(), tuning::no_fitness);
        for (std::size_t rank = 0; const std::string& received : play_share(round)) {
            std::vector<double> share;
            if (!runtime::decode(received, share)) share.clear();
            for (std::size_t i = 0; i < share.size(); ++i) fitness.at(rank + i * cluster_.size()) = share[i];
            ++rank;
        }
        return fitness;
    }

    /// Until rank 0 sends something that is no round.
    void follow() {
        Round round;
        for (std::string bytes; cluster_.broadcast(bytes), runtime::decode(bytes, round);) play_share(round);
    }

private:
    std::vector<std::string> play_share(const Round& round) {
        return cluster_.gather(runtime::encode(trials_.play(round, cluster_.rank(), cluster_.size())));
    }

    const Cluster& cluster_;
    tuning::Trials trials_;
};

std::string fitness_text(double fitness) {
    return std::isnan(fitness) ? "none" : fmt::format("{:.6g}", fitness);
}

std::string change_text(const TunedValue& value, TunedPart::Kind kind) {
    if (kind == TunedPart::Kind::Network) return fmt::format("{} weights", value.winner.size());
    if (kind == TunedPart::Kind::Param)
        return fmt::format("{:.7g} -> {:.7g}", value.start[0], value.winner[0]);
    return fmt::format("[{:.4g}] -> [{:.4g}]", fmt::join(value.start, ", "), fmt::join(value.winner, ", "));
}

std::string summary_json(const Tuned& tuned, const TuneScenario& arena, const std::string& plot) {
    const auto scores = [](const TuneScores& of) -> Json {
        return {{"training", of.training}, {"unseen", of.unseen}};
    };
    Json::object_t values;
    for (std::size_t i = 0; i < tuned.values.size(); ++i) {
        const auto& [name, start, winner] = tuned.values[i];
        const TunedPart::Kind kind = arena.subject.genome.parts()[i].kind;
        if (kind != TunedPart::Kind::Network)
            values.emplace_back(name, kind == TunedPart::Kind::Param ? Json(winner[0]) : Json(winner));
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
std::string advice_on_loading(const std::filesystem::path& file, const TuneScenario& arena,
                              std::size_t behavior) {
    const std::string source(arena.subject.programs[behavior].reflection().file);
    const auto path = (formats::real_folder_of(file) / file.filename())
                          .lexically_proximate(formats::real_folder_of(source));
    const std::optional<Text>& loaded = arena.subject.genome.start().own[behavior].tuned;
    if (loaded && path == std::filesystem::path(loaded->value).lexically_normal()) return {};
    return fmt::format("; to use it, put 'tuned: {}' in {}", path.string(), source);
}

std::string tuning_heading(const TuneScenario& arena) {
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

std::string tuning_summary(const Tuned& tuned, const TuneScenario& arena, const std::string& plot,
                           bool json) {
    if (json) return summary_json(tuned, arena, plot);
    std::string text = fmt::format("\n{:10} {:>12} {:>12}\n", "seeds", "training", "unseen");
    for (const auto& [name, scores] : {std::pair("start", tuned.start), std::pair("winner", tuned.winner)}) {
        text += fmt::format("{:10} {:>12} {:>12}\n", name, fitness_text(scores.training),
                            fitness_text(scores.unseen));
    }
    text += '\n';
    const std::vector<TunedPart>& parts = arena.subject.genome.parts();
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

std::string output_path(const TuneCommand& command, const char* ending) {
    const auto beside = std::filesystem::path(command.file).replace_extension(ending);
    return (command.output.empty() ? beside : command.output / beside.filename()).string();
}

// No signal is caught: the checkpoint is whole at every moment, so Ctrl-C can take effect at once.
Result<Exit> lead_search(const TuneCommand& command, const TuneScenario& arena, Team& team) {
    const auto first_try = arena.play(arena.subject.programs, arena.settings.seed);
    if (!first_try) return first_try.error();
    const std::string plot = output_path(command, ".fitness.svg");
    if (const auto objection = scenario::objection_to_writing(plot, arena.scenario.inputs, ".svg"))
        return error_in(plot, *objection);
    for (const std::string& note : arena.notes) write_note(note + '\n');

    Status shown;
    bool has_heading = command.json;
    const auto show = [&](std::span<const Generation> history) {
        if (!std::exchange(has_heading, true)) write_output(tuning_heading(arena));
        write_output(generation_line(history.back(), command.json));
        // Shows the line now. Lost output is reported at the end, and does not stop the search.
        finish_output();
        shown = write_file(plot, tuning::plot(arena.scenario.name, history));
        return static_cast<bool>(shown);
    };
    const TuneOptions options{.settings = arena.settings,
                              .checkpoint = output_path(command, ".checkpoint"),
                              .resume = command.resume,
                              .output = command.output,
                              .progress = show};
    const Result<Tuned> tuned = tuning::search(
        arena.subject, [&](const Round& round) { return team.lead(round); }, options);
    if (!tuned) return tuned.error();
    if (shown) shown = write_file(plot, tuning::plot(arena.scenario.name, tuned->history));
    if (!shown) return shown.error();
    for (const std::string& copy : tuned->kept)
        write_note(fmt::format("note: what an earlier search left is kept in {}\n", copy));
    write_output(tuning_summary(*tuned, arena, plot, command.json));
    if (std::isnan(tuned->winner.training)) {
        if (first_try->fault) write_error(Error(std::vector{*first_try->fault}));
        write_error(error_in(command.file, "every candidate has faulted, or has no finite fitness"));
        return Exit::Failed;
    }
    if (!std::isnan(tuned->winner.unseen)) return Exit::Fine;
    write_error(error_in(command.file, "the winner faults, or has no finite fitness, on an unseen seed"));
    return Exit::Failed;
}

Result<Exit> take_part(const TuneCommand& command, const Cluster& cluster) {
    const Result<TuneScenario> arena = open_arena(command);
    const Status agreed = check_ranks(arena, cluster);
    std::string dismissal;
    if (!agreed) {
        cluster.broadcast(dismissal);
        return agreed.error();
    }
    Team team(*arena, cluster, static_cast<std::uint32_t>(command.threads.value_or(cluster.cores())));
    if (cluster.rank() > 0) {
        team.follow();
        return Exit::Fine;
    }
    Result<Exit> exit = lead_search(command, *arena, team);
    cluster.broadcast(dismissal);
    return exit;
}

}  // namespace

Result<Exit> execute(const TuneCommand& command) {
    const Cluster cluster;
    Result<Exit> exit = cluster.connected()
                            ? take_part(command, cluster)
                            : Error("this formic was built without MPI, so it cannot run under mpirun");
    if (cluster.rank() > 0) return Exit::Fine;  // The launcher ends all ranks as soon as one fails.
    return exit;
}

}  // namespace formic::cli
