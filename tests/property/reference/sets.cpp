// Sets, listed by brute force, and the loops over them.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/types.hpp"
#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

constexpr std::uint64_t most_rounds = 10'000'000;

bool is_finite(const Value& position) {
    for (std::size_t i = 0; i < words_in(position.type()); ++i) {
        if (!std::isfinite(part(position, i))) return false;
    }
    return true;
}

}  // namespace

std::vector<Evaluator::Neighbour> Evaluator::neighbours(const expr::Expression& call) {
    const float radius = number(value_of(call.operands[1]));
    const Value& here = self_.values[chart_.position.value()];
    std::vector<Neighbour> found;
    for (const Species& species : universe_.species) {
        if (rehearsing_ || !species.chart.model.is_a(call.operands[0].name)) continue;
        for (const auto& [other, there] :
             universe_.ticking ? species.positions_at_tick : species.positions()) {
            if (other == self_.handle || radius < 0 || !is_finite(here) || !is_finite(there)) continue;
            const float squared = dot(there - here, there - here);
            if (squared <= radius * radius) found.push_back({other, squared});
        }
    }
    saw(found.empty() ? Sight("no neighbour") : Sight("a neighbour"));
    if (!found.empty() && place_of(found.front().agent).first != place_of(found.back().agent).first)
        saw("neighbours of two behaviours");
    return found;
}

Evaluator::Typed Evaluator::sense(const expr::Expression& call) {
    const std::vector<Neighbour> found = neighbours(call);
    if (call.name == "count_near") return {static_cast<std::int32_t>(found.size())};
    const Chart* kind = &universe_.kind(call.operands[0].name);
    if (found.empty()) return {Agent{}, kind};
    const Neighbour nearest = std::ranges::min(found, {}, &Neighbour::squared_distance);
    if (std::ranges::count(found, nearest.squared_distance, &Neighbour::squared_distance) > 1)
        saw("neighbours equally near");
    return {nearest.agent, kind};
}

Evaluator::Set Evaluator::set_of(const expr::Expression& written) {
    Set set;
    if (written.name == "members") {
        set.zero = {Agent{}, universe_.members_chart(chart_)};
        for (const Agent member : self_.members) {
            if (member != Agent{}) set.listed.emplace_back(member);
        }
        const auto population = [](const Value& member) {
            return place_of(member.as<Agent>().value()).first;
        };
        if (!set.listed.empty() && population(set.listed.front()) != population(set.listed.back()))
            saw("members of two behaviours");
    } else if (written.name == "near") {
        saw("the set near");
        set.zero = {Agent{}, &universe_.kind(written.operands[0].name)};
        for (const Neighbour& neighbour : neighbours(written)) set.listed.emplace_back(neighbour.agent);
    } else if (written.name == "agents") {
        saw("the set agents");
        set.zero = {Agent{}, &universe_.kind(written.operands[0].name)};
        for (const Species& species : universe_.species) {
            if (!species.chart.model.is_a(written.operands[0].name)) continue;
            for (const auto& [row, agent] : species.agents) {
                if (&agent != &self_) set.listed.emplace_back(agent.handle);
            }
        }
    } else if (written.name == "range") {
        saw("a range");
        const std::int32_t end = value_as(Type::Int, written.operands[0]).as<std::int32_t>().value();
        return {.zero = {0}, .size = static_cast<std::size_t>(std::max(end, 0))};
    } else {
        const std::shared_ptr<Container> container = evaluate(written).container;
        saw(container->is_map() ? Sight("a map as a set") : Sight("a list as a set"));
        set.zero = typed(zero_of(container->element_type()), container->element_type());
        set.listed = container->elements();
    }
    set.size = set.listed.size();
    return set;
}

void Evaluator::go_through(const Set& set, const std::string& name,
                           const std::function<bool(const Value&)>& round) {
    if (rehearsing_ || set.size == 0) return;
    if (rounds_ * set.size > most_rounds) {
        if (rounds_ > 1) saw("loops that multiply past the limit");
        return fault("a loop past the limit");
    }
    if (rounds_ > 1) saw("a loop in a loop");
    if (rounds_ * set.size == most_rounds) saw("loops just within the limit");

    const std::uint64_t outer_rounds = std::exchange(rounds_, rounds_ * set.size);
    for (std::size_t i = 0; i < set.size; ++i) {
        const Value element = set.listed.empty() ? Value(static_cast<std::int32_t>(i)) : set.listed[i];
        locals_.emplace_back(name, Typed{element, set.zero.behavior});
        const bool goes_on = round(element);
        locals_.pop_back();
        if (!goes_on) break;
    }
    rounds_ = outer_rounds;
}

void Evaluator::execute(const expr::For& loop) {
    const expr::Expression& written = loop.each.operands[0];
    const Set set = set_of(written);
    const std::size_t effects = universe_.effects.size();
    go_through(set, loop.each.name, [&](const Value& /*element*/) {
        saw("a round of a loop");
        run(loop.body);
        return true;
    });
    if (universe_.effects.size() > effects + 1) saw("posts from a loop");
    const auto own = chart_.variable_index.find(written.name);
    if (written.kind == expr::Expression::Kind::Name && own != chart_.variable_index.end() &&
        read_own(written.name).container->elements() != set.listed)
        saw("a loop that changes its set");
}

}  // namespace formic::reference
