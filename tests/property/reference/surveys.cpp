// The functions that ask many agents: those over the members, and sensing by brute force.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/types.hpp"
#include "property/reference/evaluator.hpp"
#include "property/reference/options.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

bool is_nan(const Value& value) {
    return std::isnan(number(value));
}

Value sum(std::span<const Value> values, Value zero, std::size_t divisor) {
    if (zero.type() == Type::Int)
        return std::accumulate(values.begin(), values.end(), zero,
                               [](const Value& a, const Value& b) { return a + b; });
    for (std::size_t i = 0; i < words_in(zero.type()) && !values.empty(); ++i) {
        std::vector<double> parts;
        for (const Value& value : values) parts.push_back(part(value, i));
        if (std::ranges::none_of(parts, [](double x) { return std::isnan(x); })) std::ranges::sort(parts);
        const double total = std::accumulate(parts.begin(), parts.end(), 0.0);
        zero = with_part(zero, i, static_cast<float>(total / static_cast<double>(divisor)));
    }
    return zero;
}

Value extreme(std::vector<Value> values, const Value& zero, bool least) {
    std::erase_if(values, is_nan);
    if (values.empty()) return zero;
    return (least ? std::ranges::min(values, less) : std::ranges::max(values, less)) + zero;
}

bool is_finite(const Value& position) {
    for (std::size_t i = 0; i < words_in(position.type()); ++i) {
        if (!std::isfinite(part(position, i))) return false;
    }
    return true;
}

}  // namespace

Evaluator::Typed Evaluator::ask_members(const expr::Expression& call) {
    const std::string& name = call.name;
    const bool has_value = name != "count" && name != "any" && name != "all";
    const std::size_t condition = has_value ? 2 : 1;

    std::vector<Agent> chosen;
    std::vector<Value> values;
    std::size_t asked = 0;
    for (const Agent member : self_.members) {
        if (member == Agent{}) continue;
        ++asked;
        member_ = member;
        const Value value = has_value ? value_of(call.operands[1]) : Value();
        if (condition < call.operands.size() && !truth(value_of(call.operands[condition]))) continue;
        chosen.push_back(member);
        values.push_back(value);
    }
    member_ = Agent{};
    const bool was_rehearsing = std::exchange(rehearsing_, true);
    const Value zero(has_value ? value_of(call.operands[1]).type() : Type::Int, {});
    rehearsing_ = was_rehearsing;
    member_.reset();

    const auto answer = [&](Sight sight, const Value& value) {
        universe_.coverage->saw(chosen.empty() ? Sight("no member to go by") : sight);
        return Typed{value, value.type() == Type::Agent ? universe_.members_chart(chart_) : nullptr};
    };
    if (name == "count") return answer("a count of members", static_cast<std::int32_t>(chosen.size()));
    if (name == "any") return answer("any member", !chosen.empty());
    if (name == "all") return answer("all members", chosen.size() == asked);
    if (name == "sum") return answer("a sum over members", sum(values, zero, 1));
    if (name == "avg") return answer("an average of members", sum(values, zero * Value(1.0F), values.size()));
    if (name != "best") return answer("an extreme of members", extreme(values, zero, name == "min"));
    std::vector<float> scores(values.size());
    std::ranges::transform(values, scores.begin(), number);
    const std::optional<std::size_t> winner = highest(scores);
    return answer("a best member", winner ? chosen[*winner] : Agent{});
}

Evaluator::Typed Evaluator::sense(const expr::Expression& call) {
    const Species& species = universe_.species[universe_.population_of(call.operands[0].name)];
    const float radius = number(value_of(call.operands[1]));
    const Value& here = self_.values[chart_.position.value()];

    std::int32_t count = 0;
    Agent nearest;
    float least = 0;
    for (const auto& [other, there] : universe_.ticking ? species.positions_at_tick : species.positions()) {
        if (other == self_.handle || radius < 0 || !is_finite(here) || !is_finite(there)) continue;
        const float squared = dot(there - here, there - here);
        if (!(squared <= radius * radius)) continue;
        if (count++ > 0 && squared >= least) {
            if (squared == least) universe_.coverage->saw("neighbours equally near");
            continue;
        }
        nearest = other;
        least = squared;
    }
    universe_.coverage->saw(count > 0 ? Sight("a neighbour") : Sight("no neighbour"));
    return call.name == "nearest" ? Typed{nearest, &species.chart} : Typed{count};
}

}  // namespace formic::reference
