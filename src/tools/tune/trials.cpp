#include "tools/tune/trials.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "runtime/agents/limits.hpp"

namespace formic::tuning {

Trials::Trials(const Genome& genome, Fitness fitness, std::uint32_t threads)
    : genome_(genome),
      fitness_(std::move(fitness)),
      pool_(std::min(threads > 0 ? threads : std::thread::hardware_concurrency(), runtime::most_threads)) {}

std::vector<double> Trials::play(const Round& round, std::size_t first, std::size_t stride) {
    std::vector<double> results((round.trials() + stride - 1 - first) / stride, no_fitness);
    auto play_one = [&](std::size_t index) {
        const std::size_t trial = first + index * stride;
        const auto programs = genome_.express(round.candidates[trial / round.seeds]).compile_own();
        if (!programs) return;
        const double fitness = fitness_(*programs, round.first_seed + trial % round.seeds);
        if (std::isfinite(fitness)) results[index] = fitness;
    };
    const auto job = [](void* context, std::uint32_t index) {
        (*static_cast<decltype(play_one)*>(context))(index);
    };
    pool_.run(static_cast<std::uint32_t>(results.size()), job, &play_one);
    return results;
}

}  // namespace formic::tuning
