#include "inspector/lens.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include <nlohmann/json.hpp>

#include "runtime/world/value_text.hpp"

namespace formic::inspector {
namespace {

constexpr double fading_seconds = 2;
constexpr double seconds_between_counts = 0.25;

}  // namespace

Json json_of_plain(const Value& value) {
    if (const auto flag = value.as<bool>()) return *flag;
    if (const auto whole = value.as<std::int32_t>()) return *whole;
    if (const auto number = value.as<float>()) return json_of(*number);
    Json parts;
    for (std::uint32_t part = 0; holds_floats(value.type()) && part < words_in(value.type()); ++part)
        parts.push_back(json_of(std::bit_cast<float>(value.bits()[part])));
    return parts;
}

std::string Lens::name_of(Agent agent) const {
    const runtime::Crowd* const crowd = simulation().crowd_of(agent);
    return crowd != nullptr ? naming_(crowd->program().name, agent) : "none";
}

Json Lens::refer_to(Agent agent) const {
    return json_of(agent, name_of(agent));
}

Json Lens::show(std::string_view name, const Value& value) const {
    Json named;
    named["name"] = name;
    const auto agent = value.as<Agent>();
    const auto symbol = value.as<Symbol>();
    named["value"] = agent ? refer_to(*agent) : symbol ? Json(world_.text(*symbol)) : json_of_plain(value);
    return named;
}

std::string Lens::spell(const Value& value) const {
    if (const auto agent = value.as<Agent>()) return name_of(*agent);
    runtime::HeapAllocator heap;
    runtime::Buffer<char> text(heap);
    runtime::write_value(text, value, simulation());
    return {text.begin(), text.end()};
}

void Lens::take_testimony() {
    const runtime::Crowd* const crowd = simulation().crowd_of(simulation().witness().agent);
    witnessed_ = crowd != nullptr ? &chart_of(*crowd) : nullptr;
    kept_tests_.reset();
}

void Lens::keep_testimony() {
    kept_tests_.emplace(world_.explanation().begin(), world_.explanation().end());
}

std::optional<Testimony> Lens::testimony_of(Agent agent) {
    const runtime::Crowd* const crowd = simulation().crowd_of(agent);
    const runtime::Observations& observations = simulation().witness().observations();
    if (crowd == nullptr || witnessed_ != &chart_of(*crowd) || observations.agent != agent ||
        observations.tick != world_.ticks())
        return std::nullopt;
    return Testimony{*witnessed_, kept_tests_ ? *kept_tests_ : world_.explanation(), observations};
}

Lens::Tally& Lens::tally_of(const runtime::Crowd& crowd) {
    tallies_.resize(simulation().crowds().size());
    Tally& tally = tallies_[crowd.index()];
    if (tally.program && &runtime::ProgramData::of(*tally.program) == &crowd.program()) return tally;
    tally = {crowd.handle(), &atlas_.chart_of(crowd.handle())};
    tally.taken.resize(tally.chart->routes);
    return tally;
}

const Lens::Tally& Lens::take_counts(const runtime::Crowd& crowd, double least_seconds) {
    Tally& tally = tally_of(crowd);
    const double since = world_.time() - tally.counted_at.value_or(world_.time());
    if (tally.counted_at && since >= 0 && since < least_seconds) return tally;
    tally.counted_at = world_.time();
    const auto kept = static_cast<float>(std::exp(-std::abs(since) / fading_seconds));
    tally.seconds = tally.seconds * kept + static_cast<float>(std::max(since, 0.0));
    for (float& count : tally.taken) count = count < 0.01F ? 0 : count * kept;
    for (const auto& block : crowd.blocks()) {
        for (std::size_t route = 0; route < block->taken.size(); ++route)
            tally.taken[route] += static_cast<float>(block->taken[route]);
        block->taken.resize(tally.taken.size());
        std::fill(block->taken.begin(), block->taken.end(), 0);
    }
    return tally;
}

void Lens::count_transitions() {
    for (const auto& crowd : simulation().crowds()) take_counts(*crowd, seconds_between_counts);
}

void Lens::stop_counting() {
    tallies_.clear();
    for (const auto& crowd : simulation().crowds()) {
        for (const auto& block : crowd->blocks()) block->taken.clear();
    }
}

std::vector<float> Lens::rates_of(const runtime::Crowd& crowd) {
    const Tally& tally = take_counts(crowd, 0);
    std::vector<float> rates;
    rates.reserve(tally.chart->arrows.size());
    for (const Chart::Arrow& arrow : tally.chart->arrows) {
        const float* const first = &tally.taken[arrow.first_route];
        rates.push_back(tally.seconds > 0 ? std::accumulate(first, first + arrow.routes, 0.0F) / tally.seconds
                                          : 0);
    }
    return rates;
}

}  // namespace formic::inspector
