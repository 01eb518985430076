#include "tools/tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace formic::tuning {

double Interval::fold(double x) const {
    if (x >= low && x <= high) return x;
    const double width = high - low;
    const double along = std::fmod(std::abs(x - low), 2 * width);
    return low + (along <= width ? along : 2 * width - along);
}

bool all_finite(std::span<const double> numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](double number) { return std::isfinite(number); });
}

bool is_fitter(double a, double b) {
    return std::isnan(b) ? !std::isnan(a) : a > b;
}

std::vector<std::size_t> rank(std::span<const double> fitness) {
    std::vector<std::size_t> ranking(fitness.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::stable_sort(ranking.begin(), ranking.end(),
                     [&](std::size_t a, std::size_t b) { return is_fitter(fitness[a], fitness[b]); });
    return ranking;
}

}  // namespace formic::tuning
