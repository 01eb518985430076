#include "inspector/lens.hpp"

#include <cmath>
#include <numeric>

#include <nlohmann/json.hpp>

#include "runtime/world/value_text.hpp"

namespace formic::inspector {
namespace {

constexpr double fading_seconds = 2;
constexpr double seconds_between_counts = 0.25;

}  // namespace

std::string Lens::name_of(Agent agent) const {
    const runtime::AgentTable* const table = simulation().agents().table_of(agent);
    return table != nullptr ? naming_(table->program().name, agent) : "none";
}

Json Lens::refer_to(Agent agent) const {
    return json_of(agent, name_of(agent));
}

Json Lens::describe(const Value& value) const {
    if (const auto agent = value.as<Agent>()) return refer_to(*agent);
    if (const auto symbol = value.as<Symbol>()) return world_.text(*symbol);
    return json_of_plain(value, simulation().context().now);
}

Json Lens::show(std::string_view name, const Value& value) const {
    return {{"name", name}, {"value", describe(value)}};
}

Json Lens::show(const runtime::AgentTable& table, std::uint32_t variable,
                std::optional<std::uint32_t> row) const {
    const runtime::Variable& declared = table.program().variables[variable];
    const runtime::Variables& variables = table.variables();
    if (!declared.collection)
        return show(declared.name, row ? variables.get(variable, *row) : variables.shared()[variable]);
    const Collection contents =
        row ? variables.collection(variable, *row) : variables.shared_collection(variable);
    const std::vector<std::uint32_t> indexes = current_indexes(contents);
    const JsonAt key_at = [&](std::uint32_t i) { return describe(contents.key(indexes[i])); };
    const JsonAt item_at = [&](std::uint32_t i) { return describe(contents.item(indexes[i])); };
    return {{"name", declared.name},
            {"value", json_of_contents(static_cast<std::uint32_t>(indexes.size()), contents.shape().capacity,
                                       contents.shape().key ? key_at : nullptr, item_at)}};
}

std::vector<std::uint32_t> Lens::current_indexes(const Collection& collection) const {
    std::vector<std::uint32_t> indexes;
    for (std::uint32_t index = 0; index < collection.size(); ++index) {
        const auto key = collection.shape().key ? collection.key(index).as<Agent>() : std::nullopt;
        if (!key || simulation().context().is_alive(*key)) indexes.push_back(index);
    }
    return indexes;
}

std::string Lens::spell(const Value& value) const {
    if (const auto agent = value.as<Agent>()) return name_of(*agent);
    return runtime::value_text(value, simulation().symbols(), simulation().agents());
}

void Lens::take_testimony() {
    const runtime::AgentTable* const table = simulation().agents().table_of(explainer().followed());
    explained_ = table != nullptr ? &chart_of(*table) : nullptr;
    kept_tests_.reset();
}

void Lens::keep_testimony() {
    kept_tests_.emplace(world_.explanation().begin(), world_.explanation().end());
}

std::optional<Testimony> Lens::testimony_of(Agent agent) {
    const runtime::AgentTable* const table = simulation().agents().table_of(agent);
    const runtime::Observations& observations = explainer().observations();
    if (table == nullptr || explained_ != &chart_of(*table) || observations.agent != agent ||
        observations.tick != world_.ticks())
        return std::nullopt;
    return Testimony{*explained_, kept_tests_ ? *kept_tests_ : world_.explanation(), observations};
}

Lens::Tally& Lens::tally_of(const runtime::AgentTable& table) {
    tallies_.resize(simulation().agents().tables().size());
    Tally& tally = tallies_[table.index()];
    if (tally.program && &runtime::ProgramData::of(*tally.program) == &table.program()) return tally;
    tally = {table.handle(), &atlas_.chart_of(table.handle())};
    tally.taken.resize(tally.chart->routes);
    return tally;
}

const Lens::Tally& Lens::take_counts(const runtime::AgentTable& table, double least_seconds) {
    Tally& tally = tally_of(table);
    const double since = world_.time() - tally.counted_at.value_or(world_.time());
    if (tally.counted_at && since >= 0 && since < least_seconds) return tally;
    tally.counted_at = world_.time();
    const auto kept = static_cast<float>(std::exp(-std::abs(since) / fading_seconds));
    tally.seconds = tally.seconds * kept + static_cast<float>(std::max(since, 0.0));
    for (float& count : tally.taken) count = count < 0.01F ? 0 : count * kept;
    for (const auto& block : table.blocks()) {
        for (std::size_t route = 0; route < block->taken.size(); ++route)
            tally.taken[route] += static_cast<float>(block->taken[route]);
        block->taken.resize(tally.taken.size());
        std::ranges::fill(block->taken, 0);
    }
    return tally;
}

void Lens::count_transitions() {
    for (const runtime::AgentTable* const table : simulation().agents().tables())
        take_counts(*table, seconds_between_counts);
}

void Lens::stop_counting() {
    tallies_.clear();
    for (const runtime::AgentTable* const table : simulation().agents().tables()) {
        for (const auto& block : table->blocks()) block->taken.clear();
    }
}

std::vector<float> Lens::rates_of(const runtime::AgentTable& table) {
    const Tally& tally = take_counts(table, 0);
    std::vector<float> rates;
    rates.reserve(tally.chart->arrows.size());
    for (const PageChart::Arrow& arrow : tally.chart->arrows) {
        const float* const first = &tally.taken[arrow.first_route];
        rates.push_back(tally.seconds > 0 ? std::accumulate(first, first + arrow.routes, 0.0F) / tally.seconds
                                          : 0);
    }
    return rates;
}

}  // namespace formic::inspector
