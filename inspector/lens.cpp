#include "inspector/lens.hpp"

#include <bit>
#include <cmath>

#include <nlohmann/json.hpp>

#include "runtime/value_text.hpp"

namespace formic::inspector {
namespace {

constexpr double fading_seconds = 2;

// A trace does not tell which way a transition went, but where the agent came to does.
void count_arrows(const Chart& chart, std::uint32_t transition, StateIndex came_to,
                  std::vector<float>& taken) {
    const std::size_t first = chart.first_arrows[transition];
    const std::size_t end = chart.first_arrows[transition + 1];
    std::size_t other = first;
    bool found = false;
    for (std::size_t index = first; index < end && first + 1 < end; ++index) {
        const Chart::Arrow& arrow = chart.arrows[index];
        if (arrow.route->targets.empty()) {
            other = index;
        } else if (chart.program.contains(arrow.to, came_to) || chart.program.contains(came_to, arrow.to)) {
            found = true;
            ++taken[index];
        }
    }
    if (!found && other < end) ++taken[other];
}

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
    const runtime::Witness& witness = simulation().witness();
    const runtime::Crowd* const crowd = simulation().crowd_of(witness.agent);
    testimony_.chart = crowd != nullptr ? &chart_of(*crowd) : nullptr;
    if (crowd == nullptr) return;
    testimony_.sightings = witness.sightings();
    testimony_.tests.assign(world_.explanation().begin(), world_.explanation().end());
}

const Testimony* Lens::testimony_of(Agent agent) {
    const runtime::Crowd* const crowd = simulation().crowd_of(agent);
    const bool fits = crowd != nullptr && testimony_.chart == &chart_of(*crowd) &&
                      testimony_.sightings.agent == agent && testimony_.sightings.tick == world_.ticks();
    return fits ? &testimony_ : nullptr;
}

Lens::Tally& Lens::tally_of(const runtime::Crowd& crowd) {
    tallies_.resize(simulation().crowds().size());
    Tally& tally = tallies_[crowd.index()];
    if (tally.program && &runtime::ProgramData::of(*tally.program) == &crowd.program()) return tally;
    tally = {crowd.handle(), &atlas_.chart_of(crowd.handle())};
    tally.taken.resize(tally.chart->arrows.size());
    for (std::uint32_t index = 0; const runtime::Transition& transition : crowd.program().transitions)
        tally.by_cause.emplace(transition.cause.data(), index++);
    return tally;
}

void Lens::count_transitions(double dt) {
    const double since = std::abs(world_.time() - std::exchange(counted_at_, world_.time()));
    const auto kept = static_cast<float>(std::exp(-since / fading_seconds));
    for (const auto& crowd : simulation().crowds()) {
        Tally& tally = tally_of(*crowd);
        tally.seconds = tally.seconds * kept + static_cast<float>(dt);
        for (float& count : tally.taken) count = count < 0.01F ? 0 : count * kept;
    }
    for (const TraceEntry& entry : world_.trace()) {
        const runtime::Crowd* const crowd = simulation().crowd_of(entry.agent);
        if (crowd == nullptr) continue;
        Tally& tally = tallies_[crowd->index()];
        if (const auto found = tally.by_cause.find(entry.cause.data()); found != tally.by_cause.end())
            count_arrows(*tally.chart, found->second, crowd->front().state_of(entry.to), tally.taken);
    }
}

void Lens::forget_transitions() {
    tallies_.clear();
}

std::vector<float> Lens::rates_of(const runtime::Crowd& crowd) {
    const Tally& tally = tally_of(crowd);
    std::vector<float> rates = tally.taken;
    for (float& rate : rates) rate = tally.seconds > 0 ? rate / tally.seconds : 0;
    return rates;
}

}  // namespace formic::inspector
