#include "tools/tune/genome.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fuzzy/system.hpp"
#include "neural/network.hpp"

namespace formic::tuning {
namespace {

// The numbers that a param can really have: its limits may lie between two of them, or beyond all.
Interval allowed_values(const model::Variable& param) {
    if (param.type.type == Type::Float)
        return {static_cast<float>(*param.min), static_cast<float>(*param.max)};
    using Limits = std::numeric_limits<std::int32_t>;
    return {std::max<double>(std::ceil(*param.min), Limits::min()),
            std::min<double>(std::floor(*param.max), Limits::max())};
}

std::vector<Gene> genes_of_param(const model::Variable& param, double start) {
    if (!param.min || !param.max) return {};
    auto [low, high] = allowed_values(param);
    if (!(low < high) || !std::isfinite(high - low)) return {};
    const double margin = param.type.type == Type::Int ? 0.5 : 0;  // Gives the ends as much room as the rest.
    return {{0, start, high - low + 2 * margin, {low - margin, high + margin}}};
}

// A position stays in the variable's range, widened to all its terms' positions.
std::vector<Gene> genes_of_term(const fuzzy::Variable& variable, const fuzzy::Term& term) {
    Interval range{fuzzy::unbounded, -fuzzy::unbounded};
    const auto include = [&](double place) {
        if (std::isfinite(place)) range = {std::min(range.low, place), std::max(range.high, place)};
    };
    include(variable.min);
    include(variable.max);
    for (const fuzzy::Term& other : variable.terms) {
        for (const std::size_t index : fuzzy::positions(other)) include(other.parameters[index]);
    }
    const double width = range.high - range.low;
    std::vector<Gene> genes;
    for (const std::size_t index : fuzzy::positions(term)) {
        if (width > 0 && std::isfinite(width)) genes.push_back({index, term.parameters[index], width, range});
    }
    return genes;
}

void set_param(model::Variable& param, double number) {
    const auto [low, high] = allowed_values(param);
    param.initial = param.type.type == Type::Float
                        ? Value(std::clamp(number, low, high))
                        : Value(static_cast<std::int32_t>(std::clamp(std::round(number), low, high)));
}

void set_term(model::Fuzzy& entry, const Part& part, std::vector<double> numbers) {
    fuzzy::System system = *entry.system;
    fuzzy::Term& term = variable_of(system, part.variable).terms[part.term];
    const fuzzy::Term original = term;
    term.parameters = std::move(numbers);
    fuzzy::order_positions(term, original);
    entry.system = std::make_shared<const fuzzy::System>(std::move(system));
}

void set_weights(model::Network& entry, const std::vector<double>& numbers) {
    neural::Network network = *entry.network;
    network.set_weights(std::vector<float>(numbers.begin(), numbers.end()));
    entry.network = std::make_shared<const neural::Network>(std::move(network));
}

}  // namespace

std::vector<Gene> genes_of(const Part& part, const model::Behavior& behavior) {
    const std::vector<double> numbers = numbers_of(part, behavior);
    if (part.kind == Part::Kind::Param)
        return genes_of_param(behavior.variables[part.entry], numbers.front());
    if (part.kind == Part::Kind::Term) {
        const fuzzy::Variable& variable = variable_of(*behavior.fuzzy[part.entry].system, part.variable);
        return genes_of_term(variable, variable.terms[part.term]);
    }
    std::vector<Gene> genes;
    genes.reserve(numbers.size());
    for (const double weight : numbers) genes.push_back({genes.size(), weight});
    return genes;
}

Genome::Genome(Models start, std::vector<Part> parts) : start_(std::move(start)), parts_(std::move(parts)) {
    for (const Part& part : parts_) genes_.push_back(genes_of(part, start_.own[part.behavior]));
}

std::vector<Interval> Genome::bounds() const {
    std::vector<Interval> all;
    for (const std::vector<Gene>& genes : genes_) {
        for (const auto& [index, start, scale, range] : genes)
            all.push_back({(range.low - start) / scale, (range.high - start) / scale});
    }
    return all;
}

Models Genome::express(const Point& point) const {
    Models models = start_;
    auto coordinate = point.begin();
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        model::Behavior& behavior = models.own[part.behavior];
        const std::vector<double> before = numbers_of(part, behavior);
        std::vector<double> numbers = before;
        for (const auto& [index, start, scale, range] : genes_[i])
            numbers[index] = std::clamp(start + scale * *coordinate++, range.low, range.high);
        if (numbers == before) continue;
        switch (part.kind) {
        case Part::Kind::Param: set_param(behavior.variables[part.entry], numbers.front()); break;
        case Part::Kind::Term: set_term(behavior.fuzzy[part.entry], part, std::move(numbers)); break;
        case Part::Kind::Network: set_weights(behavior.networks[part.entry], numbers); break;
        }
    }
    return models;
}

}  // namespace formic::tuning
