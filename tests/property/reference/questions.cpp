// The questions that can be asked of a set.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/types.hpp"
#include "property/reference/evaluator.hpp"
#include "property/reference/options.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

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

}  // namespace

bool Evaluator::is_question(const expr::Expression& call) {
    const std::string& name = call.name;
    if (name != "min" && name != "max")
        return name == "count" || name == "any" || name == "all" || name == "sum" || name == "avg" ||
               name == "best";
    const expr::Expression& first = call.operands[0];
    return call.operands.size() == 1 || first.kind == expr::Expression::Kind::Each || first.name == "members";
}

Evaluator::Poll Evaluator::poll(const expr::Expression& call, const Set& set) {
    const std::string& name = call.name;
    const bool has_value = name != "count" && name != "any" && name != "all";
    const bool names_element = call.operands[0].kind == expr::Expression::Kind::Each;
    const bool is_short = !names_element && call.operands[0].name == "members";
    const std::string local = names_element ? call.operands[0].name : "";
    const std::size_t condition = has_value ? 2 : 1;

    const auto holds = [&] {
        return condition >= call.operands.size() || truth(value_of(call.operands[condition]));
    };
    const auto value_for = [&](const Value& element) {
        return has_value && call.operands.size() > 1 ? value_of(call.operands[1]) : element;
    };

    Poll result;
    const std::optional<Agent> outer_member = member_;
    go_through(set, local, [&](const Value& element) {
        if (is_short) member_ = element.as<Agent>();
        const Value early = is_short ? value_for(element) : Value();
        const bool counts = holds();
        if (counts) {
            result.elements.push_back(element);
            result.values.push_back(is_short ? early : value_for(element));
        }
        result.all_hold = result.all_hold && counts;
        const bool decides = !is_short && name == (counts ? "any" : "all");
        if (decides) saw("a question that stops early");
        return !decides;
    });

    if (is_short) member_ = Agent{};
    const bool was_rehearsing = std::exchange(rehearsing_, true);
    locals_.emplace_back(local, set.zero);
    result.zero = Value(value_for(set.zero.value).type(), {});
    locals_.pop_back();
    rehearsing_ = was_rehearsing;
    member_ = outer_member;
    return result;
}

Evaluator::Typed Evaluator::ask(const expr::Expression& call) {
    const std::string& name = call.name;
    const expr::Expression& first = call.operands[0];
    const bool names_element = first.kind == expr::Expression::Kind::Each;
    const Set set = set_of(names_element ? first.operands[0] : first);
    if (name == "count" && call.operands.size() == 1) return {static_cast<std::int32_t>(set.size)};

    const Poll polled = poll(call, set);
    const bool is_short = !names_element && first.name == "members";
    const auto answer = [&](Sight of_members, Sight of_a_set, const Value& value) {
        if (polled.elements.empty()) {
            saw(is_short ? Sight("no member to go by") : Sight("no element to go by"));
        } else {
            saw(is_short ? of_members : of_a_set);
        }
        return Typed{value, value.type() == Type::Agent ? set.zero.behavior : nullptr};
    };
    const std::vector<Value>& values = polled.values;
    if (name == "count")
        return answer("a count of members", "a count of a set", static_cast<std::int32_t>(values.size()));
    if (name == "any") return answer("any member", "any of a set", !values.empty());
    if (name == "all") return answer("all members", "all of a set", polled.all_hold);
    if (name == "sum") return answer("a sum over members", "a sum over a set", sum(values, polled.zero, 1));
    if (name == "avg") {
        return answer("an average of members", "an average of a set",
                      sum(values, polled.zero * Value(1.0F), values.size()));
    }
    if (name != "best") {
        return answer("an extreme of members", "an extreme of a set",
                      extreme(values, polled.zero, name == "min"));
    }
    if (!values.empty() && values[0].type() == Type::Int) {
        const auto greatest = std::ranges::max_element(values, less);
        return answer("a best member", "the best of a set", polled.elements[greatest - values.begin()]);
    }
    std::vector<float> scores(values.size());
    std::ranges::transform(values, scores.begin(), number);
    const std::optional<std::size_t> winner = highest(scores);
    return answer("a best member", "the best of a set", winner ? polled.elements[*winner] : set.zero.value);
}

}  // namespace formic::reference
