#include "tools/tune/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <thread>

#include "base/output_file.hpp"
#include "base/platform/float_mode.hpp"
#include "runtime/agents/limits.hpp"
#include "tools/tune/checkpoint.hpp"
#include "tools/tune/copies.hpp"
#include "tools/tune/settings.hpp"
#include "tools/tune/tuned_files.hpp"

namespace formic {
namespace tuning {
namespace {

/// Any number is fitter than NaN.
bool is_fitter(double a, double b) {
    return std::isnan(b) ? !std::isnan(a) : a > b;
}

/// The indices from the fittest down. Equals keep their order.
std::vector<std::size_t> rank(std::span<const double> fitness) {
    std::vector<std::size_t> ranking(fitness.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking,
                             [&](std::size_t a, std::size_t b) { return is_fitter(fitness[a], fitness[b]); });
    return ranking;
}

class Tuner {
public:
    Tuner(const TuneSubject& subject, const Referee& referee, const TuneOptions& options)
        : subject_(subject),
          referee_(referee),
          options_(options),
          settings_(options.settings),
          start_(subject.genome.bounds().size()),
          search_((settings_.method == TuneMethod::Genetic ? make_genetic : make_cma_es)(
              settings_, subject.genome.bounds())),
          state_{subject.fingerprint, settings_, {}, start_, memory()} {}

    Result<Tuned> run() {
        if (const Status ready = prepare(); !ready) return ready.error();
        bool goes_on = true;
        while (goes_on && state_.history.size() <= settings_.generations) {
            if (const Status advanced = advance(); !advanced) return advanced.error();
            if (const Status kept = keep(); !kept) return kept.error();
            const platform::GameFloats games;
            goes_on = !options_.progress || options_.progress(state_.history);
        }
        const Generation& last = state_.history.back();
        if (last.number == 0 || last.number < settings_.generations || std::isnan(last.best_so_far))
            files_.clear();
        return conclude();
    }

private:
    // Whatever can be refused is refused before any time is spent.
    Status prepare() {
        if (options_.output) {
            std::error_code error;
            if (!options_.output->empty()) std::filesystem::create_directories(*options_.output, error);
            if (error) return error_in(*options_.output, "cannot make the folder: " + error.message());
            auto files = plan_files(subject_.genome, subject_.programs, *options_.output, subject_.inputs);
            if (!files) return files.error();
            files_ = std::move(*files);
        }
        if (options_.checkpoint.empty())
            return options_.resume ? Error("there is no checkpoint to resume from") : Status();
        if (!options_.resume) return make_room_for_checkpoint();
        auto found = resume_checkpoint(options_.checkpoint, state_);
        if (!found) return found.error();
        state_ = std::move(*found);
        const double* next = state_.memory.data();
        for (const std::span<double> piece : search_->memory()) {
            std::copy_n(next, piece.size(), piece.begin());
            next += piece.size();
        }
        score_again();
        return {};
    }

    // A game's fitness may have changed since the checkpoint. An old score must not keep new candidates out.
    void score_again() {
        const std::vector<double> fitness =
            mean_fitness({{start_, state_.winner}, settings_.seed, settings_.seeds});
        const bool start_wins = is_fitter(fitness[0], fitness[1]);
        if (start_wins) state_.winner = start_;
        state_.history.front().best_so_far = fitness[0];
        state_.history.back().best_so_far = fitness[start_wins ? 0 : 1];
    }

    Status make_room_for_checkpoint() {
        const Result<bool> is_worth_keeping = check_replaceable(options_.checkpoint, state_);
        if (!is_worth_keeping) return is_worth_keeping.error();
        if (!*is_worth_keeping || settings_.generations == 0) return {};
        kept_.push_back(name_for_copy(options_.checkpoint, ".checkpoint").string());
        return make_copy(options_.checkpoint, kept_.back());
    }

    std::vector<double> memory() {
        std::vector<double> all;
        for (const std::span<double> piece : search_->memory())
            all.insert(all.end(), piece.begin(), piece.end());
        return all;
    }

    Status keep() {
        if (options_.checkpoint.empty() || settings_.generations == 0) return {};
        state_.memory = memory();
        return write_checkpoint(options_.checkpoint, state_);
    }

    [[nodiscard]] std::vector<double> mean_fitness(const Round& round) const {
        const std::vector<double> trials = referee_(round);
        std::vector<double> means(round.candidates.size());
        for (std::size_t i = 0; i < trials.size(); ++i) means[i / round.seeds] += trials[i];
        for (double& mean : means) mean = std::isfinite(mean) ? mean / round.seeds : no_fitness;
        return means;
    }

    Status advance() {
        const auto number = static_cast<std::uint32_t>(state_.history.size());
        const Round round{number == 0 ? std::vector(1, start_) : search_->propose(number), settings_.seed,
                          settings_.seeds};
        // A search keeps its own numbers in range, but those of a checkpoint can be finite and still
        // overflow.
        if (!std::ranges::all_of(round.candidates, all_finite))
            return damaged_checkpoint(options_.checkpoint);
        const std::vector<double> fitness = mean_fitness(round);
        const std::vector<std::size_t> ranking = rank(fitness);
        if (number > 0) search_->learn(ranking);

        const auto failed = static_cast<std::uint32_t>(
            std::ranges::count_if(fitness, [](double one) { return std::isnan(one); }));
        Generation generation{.number = number,
                              .best_so_far = number > 0 ? state_.history.back().best_so_far : no_fitness,
                              .best = fitness[ranking.front()],
                              .median = fitness[ranking[(fitness.size() - failed) / 2]],
                              .failed = failed};
        if (is_fitter(generation.best, generation.best_so_far)) {
            generation.best_so_far = generation.best;
            state_.winner = round.candidates[ranking.front()];
        }
        state_.history.push_back(generation);
        return {};
    }

    Result<Tuned> conclude() {
        const Models winner = subject_.genome.express(state_.winner);
        auto programs = winner.compile_own();
        if (!programs) return programs.error();
        const std::vector<double> unseen =
            mean_fitness({{start_, state_.winner}, settings_.seed + settings_.seeds, settings_.unseen_seeds});
        Tuned tuned{.programs = std::move(*programs),
                    .start = {state_.history.front().best_so_far, unseen[0]},
                    .winner = {state_.history.back().best_so_far, unseen[1]},
                    .history = state_.history};
        for (const TunedPart& part : subject_.genome.parts()) {
            tuned.values.push_back({part.name, numbers_of(part, subject_.genome.start().own[part.behavior]),
                                    numbers_of(part, winner.own[part.behavior])});
        }
        for (const TunedFile& file : files_) {
            if (const Status written = write_tuned_file(file, winner.own[file.behavior], kept_); !written)
                return written.error();
            tuned.files.push_back(file.path);
        }
        tuned.kept = kept_;
        return tuned;
    }

    const TuneSubject& subject_;
    const Referee& referee_;
    const TuneOptions& options_;
    const TuneSettings& settings_;
    Point start_;
    std::unique_ptr<Search> search_;
    Checkpoint state_;
    std::vector<TunedFile> files_;
    std::vector<std::string> kept_;
};

}  // namespace

Trials::Trials(const Genome& genome, Fitness fitness, std::uint32_t threads)
    : genome_(genome),
      fitness_(std::move(fitness)),
      pool_(std::min(threads > 0 ? threads : std::thread::hardware_concurrency(), runtime::most_threads)) {}

std::vector<double> Trials::play(const Round& round, std::size_t first, std::size_t stride) {
    std::vector<double> results((round.trials() + stride - 1 - first) / stride, no_fitness);
    auto play_one = [&](std::size_t index) {
        const platform::StandardFloats floats;
        const std::size_t trial = first + index * stride;
        const auto programs = genome_.express(round.candidates[trial / round.seeds]).compile_own();
        if (!programs) return;
        try {
            const platform::GameFloats games;
            results[index] = fitness_(*programs, round.first_seed + trial % round.seeds);
        } catch (...) {
            return;  // The trial has failed.
        }
        if (!std::isfinite(results[index])) results[index] = no_fitness;
    };
    const auto job = [](void* context, std::uint32_t index) {
        (*static_cast<decltype(play_one)*>(context))(index);
    };
    const platform::GameFloats games;  // The pool's threads take on this thread's mode.
    pool_.run(static_cast<std::uint32_t>(results.size()), job, &play_one);
    return results;
}

Result<Tuned> search(const TuneSubject& subject, const Referee& referee, const TuneOptions& options) {
    if (const Status sound = check_settings(options.settings, subject.genome.bounds().size()); !sound)
        return sound.error();
    return Tuner(subject, referee, options).run();
}

}  // namespace tuning

Result<Tuned> tune(std::span<const Program> programs, const Fitness& fitness, const TuneOptions& options) {
    const platform::StandardFloats floats;
    if (!fitness) return Error("tuning needs a fitness function");
    auto models = tuning::Models::of(programs);
    if (!models) return models.error();
    std::vector<Text> names;
    for (const std::string& name : options.values) names.push_back({name, {}});
    Diagnostics diagnostics;
    const std::vector<tuning::TunedPart> parts = tuning::choose_parts(models->own, names, diagnostics);
    if (diagnostics.failed()) return diagnostics.to_error();
    if (parts.empty()) return Error(tuning::nothing_to_tune);
    const tuning::TuneSubject subject{{programs.begin(), programs.end()},
                                      {std::move(*models), parts},
                                      tuning::fingerprint(programs, {}, parts)};
    tuning::Trials trials(subject.genome, fitness, options.threads);
    return tuning::search(
        subject, [&](const tuning::Round& round) { return trials.play(round); }, options);
}

}  // namespace formic
