// A genetic algorithm on real numbers: tournaments, blend crossover, Gaussian mutation and elites.
#include <algorithm>
#include <cmath>

#include "tools/tune/search.hpp"

namespace formic::tuning {
namespace {

constexpr int tournament_size = 3;
/// How far a child can lie beyond its parents, as a part of their distance.
constexpr double overshoot = 0.5;
/// A mutation has the size `spread`, halved fewer than this many times. So there are always fine steps too.
constexpr std::size_t mutation_sizes = 6;

class Genetic final : public Search {
public:
    Genetic(const TuneSettings& settings, std::vector<Interval> bounds)
        : settings_(settings),
          bounds_(std::move(bounds)),
          parents_(settings.population, Point(bounds_.size())) {}

    std::vector<Point> propose(std::uint32_t generation) override {
        // The first parents are all the start, and one of them goes on as it is.
        const std::size_t kept = generation == 1 ? 1 : settings_.elites;
        children_ = parents_;
        for (std::size_t i = kept; i < children_.size(); ++i) {
            Dice dice(settings_.seed, generation, i);
            children_[i] = generation == 1 ? scatter(dice) : breed(dice);
            for (std::size_t gene = 0; gene < bounds_.size(); ++gene)
                children_[i][gene] = bounds_[gene].fold(children_[i][gene]);
        }
        return children_;
    }

    void learn(std::span<const std::size_t> ranking) override {
        for (std::size_t place = 0; place < ranking.size(); ++place)
            parents_[place] = std::move(children_[ranking[place]]);
    }

    std::vector<std::span<double>> memory() override { return {parents_.begin(), parents_.end()}; }

private:
    Point scatter(Dice& dice) const {
        Point point(bounds_.size());
        for (double& gene : point) gene = settings_.spread * dice.normal();
        return point;
    }

    const Point& select(Dice& dice) const {
        std::size_t place = parents_.size();
        for (int i = 0; i < tournament_size; ++i) place = std::min(place, dice.below(parents_.size()));
        return parents_[place];
    }

    Point breed(Dice& dice) const {
        Point child = select(dice);
        if (dice.uniform() < settings_.crossover) {
            const Point& mate = select(dice);
            for (std::size_t i = 0; i < child.size(); ++i)
                child[i] += (mate[i] - child[i]) * ((1 + 2 * overshoot) * dice.uniform() - overshoot);
        }
        const double size = std::ldexp(settings_.spread, -static_cast<int>(dice.below(mutation_sizes)));
        for (double& gene : child) {
            if (dice.uniform() < settings_.mutation) gene += size * dice.normal();
        }
        return child;
    }

    TuneSettings settings_;
    std::vector<Interval> bounds_;
    std::vector<Point> parents_;  // The fittest first.
    std::vector<Point> children_;
};

}  // namespace

std::unique_ptr<Search> make_genetic(const TuneSettings& settings, std::vector<Interval> bounds) {
    return std::make_unique<Genetic>(settings, std::move(bounds));
}

}  // namespace formic::tuning
