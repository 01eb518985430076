// The methods of search. They know only points and their fitness.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <formic/tune.hpp>

namespace formic::tuning {

inline constexpr double no_fitness = std::numeric_limits<double>::quiet_NaN();

/// For each gene, how far it is from the start, as a part of its range.
using Point = std::vector<double>;

/// Both ends are infinite, or neither.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    /// Mirrors `x` at the ends until it is inside. Clamping would leave a search nothing to go by out there.
    [[nodiscard]] double fold(double x) const;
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

bool all_finite(std::span<const double> numbers);
/// Any number is fitter than NaN.
bool is_fitter(double a, double b);
/// The indices from the fittest down. Equals keep their order.
std::vector<std::size_t> rank(std::span<const double> fitness);

}  // namespace formic::tuning
