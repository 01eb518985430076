#include "tools/tune/parts.hpp"

#include <set>

#include <fmt/format.h>

#include "fuzzy/system.hpp"
#include "neural/network.hpp"
#include "tools/tune/genome.hpp"

namespace formic::tuning {
namespace {

bool leads_to(const std::string& written, std::string_view name) {
    return name == written || name.starts_with(written + '.');
}

std::string short_name(const Part& part) {
    return fmt::to_string(fmt::join(part.keys, "."));
}

// The behaviour's name may be left out.
std::vector<std::size_t> parts_called(const std::string& written, std::span<const Part> parts) {
    std::vector<std::size_t> in_full;
    std::vector<std::size_t> in_short;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (leads_to(written, parts[i].name)) in_full.push_back(i);
        if (leads_to(written, short_name(parts[i]))) in_short.push_back(i);
    }
    return in_full.empty() ? in_short : in_full;
}

std::string hint_for(const std::string& written, std::span<const Part> parts) {
    NearestName nearest(written);
    for (const Part& part : parts) {
        for (const std::string& name : {part.name + '.', short_name(part) + '.'}) {
            for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
                nearest.consider(name.substr(0, dot));
        }
    }
    return nearest.hint();
}

}  // namespace

std::vector<Part> parts_of(const model::Behavior& behavior, std::size_t index) {
    std::vector<Part> parts;
    for (std::size_t i = 0; i < behavior.variables.size(); ++i) {
        const model::Variable& variable = behavior.variables[i];
        if (variable.role == Role::Param &&
            (variable.type.type == Type::Float || variable.type.type == Type::Int))
            parts.push_back({Part::Kind::Param, index, i, 0, 0, {variable.name.value}});
    }
    for (std::size_t i = 0; i < behavior.fuzzy.size(); ++i) {
        const auto& [name, system] = std::tie(behavior.fuzzy[i].name.value, *behavior.fuzzy[i].system);
        for (std::size_t v = 0; v < system.inputs.size() + system.outputs.size(); ++v) {
            const fuzzy::Variable& variable = variable_of(system, v);
            for (std::size_t t = 0; t < variable.terms.size(); ++t) {
                parts.push_back({Part::Kind::Term,
                                 index,
                                 i,
                                 v,
                                 t,
                                 {name, variable.name.value, variable.terms[t].name.value}});
            }
        }
    }
    for (std::size_t i = 0; i < behavior.networks.size(); ++i)
        parts.push_back({Part::Kind::Network, index, i, 0, 0, {behavior.networks[i].name.value}});
    for (Part& part : parts) part.name = behavior.name.value + '.' + short_name(part);
    return parts;
}

std::vector<double> numbers_of(const Part& part, const model::Behavior& behavior) {
    if (part.kind == Part::Kind::Term)
        return variable_of(*behavior.fuzzy[part.entry].system, part.variable).terms[part.term].parameters;
    if (part.kind == Part::Kind::Network) {
        const std::vector<float> weights = behavior.networks[part.entry].network->weights();
        return {weights.begin(), weights.end()};
    }
    const Value& value = behavior.variables[part.entry].initial;
    if (const auto whole = value.as<std::int32_t>()) return {static_cast<double>(*whole)};
    return {*value.as<float>()};
}

std::vector<Part> choose_parts(std::span<const model::Behavior> behaviors, std::span<const Text> names,
                               Diagnostics& diagnostics) {
    std::vector<Part> all;
    for (std::size_t i = 0; i < behaviors.size(); ++i) {
        for (Part& part : parts_of(behaviors[i], i)) all.push_back(std::move(part));
    }
    const auto is_fixed = [&](std::size_t i) { return genes_of(all[i], behaviors[all[i].behavior]).empty(); };
    std::set<std::size_t> chosen;
    for (std::size_t i = 0; names.empty() && i < all.size(); ++i) {
        if (all[i].kind == Part::Kind::Param && !is_fixed(i)) chosen.insert(i);
    }
    for (const auto& [written, where, function] : names) {
        std::vector<std::size_t> found = parts_called(written, all);
        if (found.empty()) {
            diagnostics.error(where, fmt::format("'{}' is no numeric param, fuzzy system or network{}",
                                                 written, diagnostics.full() ? "" : hint_for(written, all)));
            continue;
        }
        const Part& first = all[found.front()];
        if (const Part& last = all[found.back()]; last.behavior != first.behavior) {
            diagnostics.error(where, fmt::format("'{}' could be '{}' or '{}'; name the behaviour too",
                                                 written, first.name, last.name));
        }
        std::erase_if(found, is_fixed);
        if (found.empty()) {
            diagnostics.error(where, fmt::format("'{}' has nothing to tune{}", written,
                                                 first.kind == Part::Kind::Param
                                                     ? "; a param needs a 'min', and a 'max' above it"
                                                     : ""));
        }
        chosen.insert(found.begin(), found.end());
    }
    std::vector<Part> parts;
    parts.reserve(chosen.size());
    for (const std::size_t i : chosen) parts.push_back(std::move(all[i]));
    return parts;
}

}  // namespace formic::tuning
