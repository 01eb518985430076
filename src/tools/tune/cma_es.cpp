// CMA-ES with the rates of Hansen's tutorial (2016). It samples through the covariance's Cholesky factor, as
// Krause, Arbones and Igel do (2016): that needs no eigenvectors, only sums whose order is the same
// everywhere. With many genes it keeps the diagonal alone, after Ros and Hansen (2008).
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/tune/search.hpp"

namespace formic::tuning {
namespace {

constexpr std::size_t most_correlated_genes = 100;
// These keep a search finite that has converged, or that has nothing to go by.
constexpr double least_variance = 1e-20;
constexpr double least_step = 1e-12;
constexpr double greatest_step = 10;

double squared_length(std::span<const double> vector) {
    return std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0);
}

// The lower triangle of a matrix, or just its diagonal.
class Triangle {
public:
    Triangle(std::size_t size, bool diagonal)
        : diagonal_(diagonal), cells_(diagonal ? size : size * (size + 1) / 2) {
        for (std::size_t i = 0; i < size; ++i) (*this)(i, i) = 1;
    }

    [[nodiscard]] std::size_t first_column(std::size_t row) const { return diagonal_ ? row : 0; }
    double& operator()(std::size_t row, std::size_t column) {
        return cells_[diagonal_ ? row : row * (row + 1) / 2 + column];
    }
    /// Over the columns before `end`.
    double row_times(std::size_t row, const Point& vector, std::size_t end) {
        double sum = 0;
        for (std::size_t k = first_column(row); k < end; ++k) sum += (*this)(row, k) * vector[k];
        return sum;
    }
    std::span<double> cells() { return cells_; }

private:
    bool diagonal_;
    std::vector<double> cells_;
};

Triangle cholesky(Triangle matrix, std::size_t size) {
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t column = matrix.first_column(row); column <= row; ++column) {
            // Rounding can eat a variance up, and a pivot near zero would blow up the rows below.
            const double floor = std::max(least_variance, 1e-12 * matrix(row, row));
            double rest = matrix(row, column);
            for (std::size_t k = matrix.first_column(row); k < column; ++k)
                rest -= matrix(row, k) * matrix(column, k);
            matrix(row, column) =
                column < row ? rest / matrix(column, column) : std::sqrt(std::max(rest, floor));
        }
    }
    return matrix;
}

struct Rates {
    Rates(std::size_t genes, std::size_t population, bool diagonal) : weights(population / 2) {
        using maths::series::log;
        for (std::size_t i = 0; i < weights.size(); ++i)
            weights[i] = log(static_cast<double>(population + 1) / 2) - log(static_cast<double>(i + 1));
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights) weight /= total;
        parents = 1 / squared_length(weights);
        const auto n = static_cast<double>(genes);
        const double haste = diagonal ? (n + 2) / 3 : 1;
        step_path = (parents + 2) / (n + parents + 5);
        damping = 1 + step_path + 2 * std::max(0.0, std::sqrt((parents - 1) / (n + 1)) - 1);
        shape_path = (4 + parents / n) / (n + 4 + 2 * parents / n);
        from_path = haste * 2 / ((n + 1.3) * (n + 1.3) + parents);
        from_parents = std::min(1 - from_path,
                                haste * 2 * (parents - 1.75 + 1 / parents) / ((n + 2) * (n + 2) + parents));
        usual_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
        long_path = (1.4 + 2 / (n + 1)) * usual_length;
        longest_draw = std::sqrt(n) + 2 * n / (n + 2);
    }

    std::vector<double> weights;  // Of the better half, by rank.
    double parents;               // How many equal ones those weights are worth.
    double step_path;
    double damping;
    double shape_path;
    double from_path;
    double from_parents;
    double usual_length;  // Of a vector of normal draws.
    double long_path;
    double longest_draw;
};

class CmaEs final : public Search {
public:
    CmaEs(const TuneSettings& settings, std::vector<Interval> bounds)
        : seed_(settings.seed),
          bounds_(std::move(bounds)),
          size_(bounds_.size()),
          rates_(size_, settings.population, size_ > most_correlated_genes),
          step_(settings.spread),
          mean_(size_),
          step_path_(size_),
          shape_path_(size_),
          covariance_(size_, size_ > most_correlated_genes),
          draws_(settings.population, Point(size_)),
          moves_(draws_) {}

    std::vector<Point> propose(std::uint32_t generation) override {
        Triangle factor = cholesky(covariance_, size_);
        std::vector<Point> candidates(draws_.size(), Point(size_));
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            Dice dice(seed_, generation, i);
            bool folded = false;
            for (std::size_t row = 0; row < size_; ++row) {
                draws_[i][row] = dice.normal();
                moves_[i][row] = factor.row_times(row, draws_[i], row + 1);
                const double wanted = mean_[row] + step_ * moves_[i][row];
                candidates[i][row] = bounds_[row].fold(wanted);
                folded = folded || candidates[i][row] != wanted;
            }
            if (folded) retrace(i, candidates[i], factor);
        }
        return candidates;
    }

    void learn(std::span<const std::size_t> ranking) override {
        const Point move = recombine(moves_, ranking);
        for (std::size_t i = 0; i < size_; ++i) mean_[i] += step_ * move[i];

        extend(step_path_, rates_.step_path, recombine(draws_, ranking));
        const double fading = (1 - rates_.step_path) * (1 - rates_.step_path);
        path_unfilled_ *= fading;
        const double length = std::sqrt(squared_length(step_path_));
        // While the step is growing fast, the shape must not stretch for the same reason.
        const bool steady = length < rates_.long_path * std::sqrt(1 - path_unfilled_);
        extend(shape_path_, rates_.shape_path, steady ? move : Point(size_));
        reshape(ranking, steady);
        const double growth = rates_.step_path / rates_.damping * (length / rates_.usual_length - 1);
        step_ *= maths::series::exp(std::min(growth, 1.0));
        normalize();
    }

    std::vector<std::span<double>> memory() override {
        return {{&step_, 1}, {&path_unfilled_, 1}, mean_, step_path_, shape_path_, covariance_.cells()};
    }

private:
    // The search learns from where a candidate really is, which keeps the mean within the bounds. A move that
    // could hardly have been drawn is shortened, as in Hansen's "Injecting external solutions" (2011).
    void retrace(std::size_t index, const Point& candidate, Triangle& factor) {
        Point& move = moves_[index];
        Point& draw = draws_[index];
        for (std::size_t row = 0; row < size_; ++row) {
            move[row] = (candidate[row] - mean_[row]) / step_;
            draw[row] = (move[row] - factor.row_times(row, draw, row)) / factor(row, row);
        }
        const double excess = std::sqrt(squared_length(draw)) / rates_.longest_draw;
        if (excess <= 1) return;
        for (Point* vector : {&move, &draw}) {
            for (double& part : *vector) part = std::isfinite(excess) ? part / excess : 0;
        }
    }

    [[nodiscard]] Point recombine(const std::vector<Point>& points,
                                  std::span<const std::size_t> ranking) const {
        Point sum(size_);
        for (std::size_t place = 0; place < rates_.weights.size(); ++place) {
            for (std::size_t i = 0; i < size_; ++i)
                sum[i] += rates_.weights[place] * points[ranking[place]][i];
        }
        return sum;
    }

    void extend(Point& path, double rate, const Point& by) const {
        const double gain = std::sqrt(rate * (2 - rate) * rates_.parents);
        for (std::size_t i = 0; i < size_; ++i) path[i] = (1 - rate) * path[i] + gain * by[i];
    }

    void reshape(std::span<const std::size_t> ranking, bool steady) {
        const double missed = steady ? 0 : rates_.shape_path * (2 - rates_.shape_path);
        const double kept = 1 - rates_.from_path * (1 - missed) - rates_.from_parents;
        for (std::size_t row = 0; row < size_; ++row) {
            for (std::size_t column = covariance_.first_column(row); column <= row; ++column) {
                double seen = 0;
                for (std::size_t place = 0; place < rates_.weights.size(); ++place) {
                    const Point& move = moves_[ranking[place]];
                    seen += rates_.weights[place] * move[row] * move[column];
                }
                double& cell = covariance_(row, column);
                cell = kept * cell + rates_.from_path * shape_path_[row] * shape_path_[column] +
                       rates_.from_parents * seen;
            }
        }
    }

    // Moves the covariance's scale into the step, so that one pair of limits holds both.
    void normalize() {
        double largest = least_variance;
        for (std::size_t i = 0; i < size_; ++i) largest = std::max(largest, covariance_(i, i));
        for (double& cell : covariance_.cells()) cell /= largest;
        for (double& part : shape_path_) part /= std::sqrt(largest);
        step_ = std::clamp(step_ * std::sqrt(largest), least_step, greatest_step);
    }

    std::uint64_t seed_;
    std::vector<Interval> bounds_;
    std::size_t size_;
    Rates rates_;

    double step_;
    double path_unfilled_ =
        1;  // The part of its variance that `step_path_` lacks for having started at zero.
    Point mean_;
    Point step_path_;
    Point shape_path_;
    Triangle covariance_;

    std::vector<Point> draws_;
    std::vector<Point> moves_;  // The draws, shaped by the covariance.
};

}  // namespace

std::unique_ptr<Search> make_cma_es(const TuneSettings& settings, std::vector<Interval> bounds) {
    return std::make_unique<CmaEs>(settings, std::move(bounds));
}

}  // namespace formic::tuning
