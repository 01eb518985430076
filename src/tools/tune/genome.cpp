#include "tools/tune/genome.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "fuzzy/system.hpp"
#include "neural/network.hpp"

namespace formic::tuning {
namespace {

bool leads_to(const std::string& written, std::string_view name) {
    return name == written || name.starts_with(written + '.');
}

std::string short_name(const TunedPart& part) {
    return fmt::to_string(fmt::join(part.keys, "."));
}

// The behaviour's name may be left out.
std::vector<std::size_t> parts_called(const std::string& written, std::span<const TunedPart> parts) {
    std::vector<std::size_t> in_full;
    std::vector<std::size_t> in_short;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (leads_to(written, parts[i].name)) in_full.push_back(i);
        if (leads_to(written, short_name(parts[i]))) in_short.push_back(i);
    }
    return in_full.empty() ? in_short : in_full;
}

std::string hint_for(const std::string& written, std::span<const TunedPart> parts) {
    NearestName nearest(written);
    for (const TunedPart& part : parts) {
        for (const std::string& name : {part.name + '.', short_name(part) + '.'}) {
            for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
                nearest.consider(name.substr(0, dot));
        }
    }
    return nearest.hint();
}

std::string why_not_tuned(const std::string& written, std::span<const model::Behavior> behaviors,
                          std::span<const TunedPart> parts) {
    for (const model::Behavior& behavior : behaviors) {
        for (const model::Variable& param : behavior.variables) {
            const std::string& name = param.name.value;
            if (param.role != Role::Param || !is_collection(param.type.type) ||
                !(leads_to(name, written) || leads_to(behavior.name.value + '.' + name, written)))
                continue;
            return fmt::format(
                "'{}' is a {}, which cannot be tuned; give each number to tune a param of its own", name,
                name_of(param.type.type));
        }
    }
    return fmt::format("'{}' is no numeric param, fuzzy system or network{}", written,
                       hint_for(written, parts));
}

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

std::vector<Gene> genes_of(const TunedPart& part, const model::Behavior& behavior) {
    const std::vector<double> numbers = numbers_of(part, behavior);
    if (part.kind == TunedPart::Kind::Param)
        return genes_of_param(behavior.variables[part.entry], numbers.front());
    if (part.kind == TunedPart::Kind::Term) {
        const fuzzy::Variable& variable = variable_of(*behavior.fuzzy[part.entry].system, part.variable);
        return genes_of_term(variable, variable.terms[part.term]);
    }
    std::vector<Gene> genes;
    genes.reserve(numbers.size());
    for (const double weight : numbers) genes.push_back({genes.size(), weight});
    return genes;
}

void set_param(model::Variable& param, double number) {
    const auto [low, high] = allowed_values(param);
    param.initial = param.type.type == Type::Float
                        ? Value(std::clamp(number, low, high))
                        : Value(static_cast<std::int32_t>(std::clamp(std::round(number), low, high)));
}

void set_term(model::Fuzzy& entry, const TunedPart& part, std::vector<double> numbers) {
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

std::vector<TunedPart> parts_of(const model::Behavior& behavior, std::size_t index) {
    std::vector<TunedPart> parts;
    for (std::size_t i = 0; i < behavior.variables.size(); ++i) {
        const model::Variable& variable = behavior.variables[i];
        if (variable.role == Role::Param &&
            (variable.type.type == Type::Float || variable.type.type == Type::Int))
            parts.push_back({TunedPart::Kind::Param, index, i, 0, 0, {variable.name.value}});
    }
    for (std::size_t i = 0; i < behavior.fuzzy.size(); ++i) {
        const auto& [name, system] = std::tie(behavior.fuzzy[i].name.value, *behavior.fuzzy[i].system);
        for (std::size_t v = 0; v < system.inputs.size() + system.outputs.size(); ++v) {
            const fuzzy::Variable& variable = variable_of(system, v);
            for (std::size_t t = 0; t < variable.terms.size(); ++t) {
                parts.push_back({TunedPart::Kind::Term,
                                 index,
                                 i,
                                 v,
                                 t,
                                 {name, variable.name.value, variable.terms[t].name.value}});
            }
        }
    }
    for (std::size_t i = 0; i < behavior.networks.size(); ++i)
        parts.push_back({TunedPart::Kind::Network, index, i, 0, 0, {behavior.networks[i].name.value}});
    for (TunedPart& part : parts) part.name = behavior.name.value + '.' + short_name(part);
    return parts;
}

std::vector<double> numbers_of(const TunedPart& part, const model::Behavior& behavior) {
    if (part.kind == TunedPart::Kind::Term)
        return variable_of(*behavior.fuzzy[part.entry].system, part.variable).terms[part.term].parameters;
    if (part.kind == TunedPart::Kind::Network) {
        const std::vector<float> weights = behavior.networks[part.entry].network->weights();
        return {weights.begin(), weights.end()};
    }
    const Value& value = behavior.variables[part.entry].initial;
    if (const auto whole = value.as<std::int32_t>()) return {static_cast<double>(*whole)};
    return {*value.as<float>()};
}

std::vector<TunedPart> choose_parts(std::span<const model::Behavior> behaviors, std::span<const Text> names,
                                    Diagnostics& diagnostics) {
    std::vector<TunedPart> all;
    for (std::size_t i = 0; i < behaviors.size(); ++i) {
        for (TunedPart& part : parts_of(behaviors[i], i)) all.push_back(std::move(part));
    }
    const auto is_fixed = [&](std::size_t i) { return genes_of(all[i], behaviors[all[i].behavior]).empty(); };
    std::set<std::size_t> chosen;
    for (std::size_t i = 0; names.empty() && i < all.size(); ++i) {
        if (all[i].kind == TunedPart::Kind::Param && !is_fixed(i)) chosen.insert(i);
    }
    for (const auto& [written, where, function] : names) {
        std::vector<std::size_t> found = parts_called(written, all);
        if (found.empty()) {
            diagnostics.error(where, diagnostics.full() ? "" : why_not_tuned(written, behaviors, all));
            continue;
        }
        const TunedPart& first = all[found.front()];
        if (const TunedPart& last = all[found.back()]; last.behavior != first.behavior) {
            diagnostics.error(where, fmt::format("'{}' could be '{}' or '{}'; name the behaviour too",
                                                 written, first.name, last.name));
        }
        std::erase_if(found, is_fixed);
        if (found.empty()) {
            diagnostics.error(where, fmt::format("'{}' has nothing to tune{}", written,
                                                 first.kind == TunedPart::Kind::Param
                                                     ? "; a param needs a 'min', and a 'max' above it"
                                                     : ""));
        }
        chosen.insert(found.begin(), found.end());
    }
    std::vector<TunedPart> parts;
    parts.reserve(chosen.size());
    for (const std::size_t i : chosen) parts.push_back(std::move(all[i]));
    return parts;
}

Genome::Genome(Models start, std::vector<TunedPart> parts)
    : start_(std::move(start)), parts_(std::move(parts)) {
    for (const TunedPart& part : parts_) genes_.push_back(genes_of(part, start_.own[part.behavior]));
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
        const TunedPart& part = parts_[i];
        model::Behavior& behavior = models.own[part.behavior];
        const std::vector<double> before = numbers_of(part, behavior);
        std::vector<double> numbers = before;
        for (const auto& [index, start, scale, range] : genes_[i])
            numbers[index] = std::clamp(start + scale * *coordinate++, range.low, range.high);
        if (numbers == before) continue;
        switch (part.kind) {
        case TunedPart::Kind::Param: set_param(behavior.variables[part.entry], numbers.front()); break;
        case TunedPart::Kind::Term: set_term(behavior.fuzzy[part.entry], part, std::move(numbers)); break;
        case TunedPart::Kind::Network: set_weights(behavior.networks[part.entry], numbers); break;
        }
    }
    return models;
}

}  // namespace formic::tuning
