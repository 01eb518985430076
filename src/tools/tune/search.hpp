// The methods of search. They know only points and their fitness.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <formic/tune.hpp>

#include "base/random.hpp"
#include "base/transcendental.hpp"

namespace formic::tuning {

inline constexpr double no_fitness = std::numeric_limits<double>::quiet_NaN();

/// For each gene, how far it is from the start, as a part of its range.
using Point = std::vector<double>;

/// Both ends are infinite, or neither.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    /// Mirrors `x` at the ends until it is inside. Clamping would leave a search nothing to go by out there.
    [[nodiscard]] double fold(double x) const {
        if (x >= low && x <= high) return x;
        const double width = high - low;
        const double along = std::fmod(std::abs(x - low), 2 * width);
        return low + (along <= width ? along : 2 * width - along);
    }
};

/// The random numbers of one candidate. They depend on nothing earlier, so a checkpoint need not keep them.
class Dice {
public:
    Dice(std::uint64_t seed, std::uint32_t generation, std::size_t candidate)
        : stream_(
              random_stream(seed ^ apart_from_agents, {static_cast<std::uint32_t>(candidate), generation})) {}

    /// In [0, 1).
    double uniform() { return random_draw(stream_.key, stream_.counter++); }
    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(uniform() * static_cast<double>(count));
    }
    /// By the Box-Muller transform.
    double normal() {
        const double radius = std::sqrt(-2 * maths::series::log(1 - uniform()));
        return radius * maths::series::sine_of_turns(uniform());
    }

private:
    static constexpr std::uint64_t apart_from_agents = 0x5555'5555'5555'5555;

    RandomStream stream_;
};

class Search {
public:
    virtual ~Search() = default;
    /// The candidates of a generation, which counts from 1. They are within the bounds.
    virtual std::vector<Point> propose(std::uint32_t generation) = 0;
    /// Takes the indices of those candidates, the fittest first.
    virtual void learn(std::span<const std::size_t> ranking) = 0;
    /// All that it keeps from one generation to the next. The sizes never change.
    virtual std::vector<std::span<double>> memory() = 0;
};

std::unique_ptr<Search> make_genetic(const TuneSettings& settings, std::vector<Interval> bounds);
std::unique_ptr<Search> make_cma_es(const TuneSettings& settings, std::vector<Interval> bounds);

inline bool all_finite(std::span<const double> numbers) {
    return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

}  // namespace formic::tuning
