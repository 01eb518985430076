// Inputs for which no rule of a fuzzy system fires.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/calculate_rows.hpp"
#include "base/random.hpp"
#include "fuzzy/engine.hpp"
#include "fuzzy/terms.hpp"
#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

// For each unit of effort.
constexpr double points_tried = 200;

/// The same rules, with outputs that are cheap, and NaN exactly if none of them fires.
std::shared_ptr<const Calculation> probe_of(fuzzy::System system) {
    for (fuzzy::Output& output : system.outputs) {
        output.fallback = fuzzy::no_value;
        output.lock_previous = output.lock_range = false;
        output.defuzzifier = {.method = fuzzy::Defuzzifier::Method::WeightedSum};
        for (fuzzy::Term& term : output.terms) term = {term.name, fuzzy::Shape::Constant, {1}};
    }
    Diagnostics none;  // It has compiled before.
    return fuzzy::compile(system, none);
}

/// The values of an input to try: between its terms' corners first, since a gap there is a wide one.
std::vector<float> points_of(const fuzzy::Variable& input) {
    constexpr int slices = 20;
    const auto [low, high] = fuzzy::extent(input);
    std::set<double> corners{low, high};
    for (const fuzzy::Term& term : input.terms) {
        for (const std::size_t place : fuzzy::positions(term))
            corners.insert(std::clamp(term.parameters[place], low, high));
    }
    std::vector<float> points;
    for (auto corner = corners.begin(); std::next(corner) != corners.end(); ++corner)
        points.push_back(static_cast<float>((*corner + *std::next(corner)) / 2));
    points.insert(points.end(), corners.begin(), corners.end());
    for (int slice = 1; slice < slices; ++slice)
        points.push_back(static_cast<float>(low + (high - low) * slice / slices));
    return points;
}

/// One point for each way in which the terms can be 0, 1 or between.
std::vector<float> typical_points(const fuzzy::Variable& input, const std::vector<float>& points) {
    std::vector<std::string> patterns(points.size());
    for (const fuzzy::Term& term : input.terms) {
        Diagnostics ignored;
        const auto degrees = fuzzy::degrees_at(term, {points.begin(), points.end()}, ignored);
        if (!degrees) return points;
        for (std::size_t i = 0; i < points.size(); ++i)
            patterns[i] += (*degrees)[i] < 1e-6 ? '0' : (*degrees)[i] > 1 - 1e-6 ? '1' : '~';
    }
    std::vector<float> typical;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (seen.insert(patterns[i]).second) typical.push_back(points[i]);
    }
    return typical;
}

class GapSearch {
public:
    GapSearch(Subject& subject, const runtime::FuzzySource& declared)
        : subject_(subject),
          declared_(declared),
          system_(*declared.system),
          most_points_(subject.budget.effort * points_tried) {
        for (const fuzzy::Variable& input : system_.inputs) axes_.push_back(points_of(input));
        if (grid_size() <= most_points_) return;
        for (std::size_t i = 0; i < axes_.size(); ++i) axes_[i] = typical_points(system_.inputs[i], axes_[i]);
    }

    void run() {
        const std::shared_ptr<const Calculation> probe = probe_of(system_);
        const auto count = static_cast<std::size_t>(probe ? std::min(grid_size(), most_points_) : 0);
        std::map<std::size_t, std::vector<float>> gaps;  // By output.
        const std::size_t outputs = system_.outputs.size();
        constexpr std::size_t batch = 4096;
        for (std::size_t first = 0; first < count && gaps.size() < outputs; first += batch) {
            std::vector<float> rows;
            for (std::size_t index = first; index < std::min(first + batch, count); ++index)
                add_point(index, rows);
            const std::vector<float> results = calculate_rows(*probe, rows);
            for (std::size_t i = 0; i < results.size(); ++i) {
                const float* const row = &rows[i / outputs * axes_.size()];
                if (std::isnan(results[i]) && system_.outputs[i % outputs].enabled)
                    gaps.try_emplace(i % outputs, row, row + axes_.size());
            }
        }
        if (!gaps.empty()) return note(gaps);
        if (static_cast<double>(count) == grid_size()) return;
        subject_.notes.push_back(
            {.kind = FindingKind::FuzzyGap,
             .where = system_.name.where,
             .text = fmt::format("'{}' has too many inputs and terms to try; it is unknown "
                                 "whether its rules have a gap",
                                 declared_.name),
             .unknown = true});
    }

private:
    [[nodiscard]] double grid_size() const {
        double size = 1;
        for (const std::vector<float>& axis : axes_) size *= static_cast<double>(axis.size());
        return size;
    }

    // A grid that is too large is sampled.
    void add_point(std::size_t index, std::vector<float>& rows) {
        const bool sampled = grid_size() > most_points_;
        for (const std::vector<float>& axis : axes_) {
            const auto drawn = [&] { return static_cast<std::size_t>(random_draw(0, draws_++) * 0x1p24F); };
            rows.push_back(axis[(sampled ? drawn() : index) % axis.size()]);
            index /= axis.size();
        }
    }

    void note(const std::map<std::size_t, std::vector<float>>& gaps) {
        const std::vector<float>& point = gaps.begin()->second;
        std::vector<std::string> names;
        for (const auto& [output, own] : gaps) {
            if (own == point) names.push_back("'" + system_.outputs[output].name.value + "'");
        }
        Finding note{FindingKind::FuzzyGap, system_.name.where,
                     fmt::format("for some inputs, no rule of '{}' says what {} should be", declared_.name,
                                 in_words(names))};
        for (std::size_t i = 0; i < point.size(); ++i)
            note.examples.push_back(example_of(system_.inputs[i].name.value, point[i], Role::Hidden));
        subject_.notes.push_back(std::move(note));
    }

    Subject& subject_;
    const runtime::FuzzySource& declared_;
    const fuzzy::System& system_;
    double most_points_;
    std::vector<std::vector<float>> axes_;
    std::uint32_t draws_ = 0;
};

}  // namespace

void check_fuzzy_rules(Subject& subject) {
    for (const runtime::FuzzySource& source : subject.program.fuzzy_sources) GapSearch(subject, source).run();
}

}  // namespace formic::analysis
