#include "fuzzy/planner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace formic::fuzzy {

Column Planner::add(Op op, std::array<Column, 3> from, const Numbers& numbers, std::size_t index) {
    if (full()) return zero;
    const Key key{op, from, index, std::bit_cast<std::array<std::uint64_t, 6>>(numbers)};
    const auto [place, is_new] = known_.emplace(key, static_cast<Column>(plan_.steps.size()));
    if (is_new) plan_.steps.push_back({op, from, numbers, static_cast<std::uint32_t>(index)});
    return place->second;
}

Column Planner::band(Column value, double least, double most) {
    // Most rules end in one of these, and one pass over the rows can do both.
    const Step& source = plan_.steps[value];
    const Norm norm = source.op == Op::Combine ? static_cast<Norm>(source.index) : Norm::None;
    if (norm == Norm::AlgebraicProduct) return add(Op::BandOfProduct, source.from, {least, most});
    if (norm == Norm::Minimum) return add(Op::BandOfMinimum, source.from, {least, most});
    return add(Op::Band, {value}, {least, most});
}

Column Planner::call(Function function, Column a, Column b) {
    const std::size_t index = std::ranges::find(plan_.functions, function) - plan_.functions.begin();
    if (index == plan_.functions.size()) plan_.functions.push_back(function);
    return add(Op::Call, {a, b}, {}, index);
}

Column Planner::defuzzify(Figure figure) {
    plan_.most_points = std::max<std::size_t>(plan_.most_points, figure.defuzzifier.resolution);
    plan_.figures.push_back(std::move(figure));
    return add(Op::Defuzzify, {}, {}, plan_.figures.size() - 1);
}

std::vector<Column*> Planner::operands_of(Step& step) {
    std::vector<Column*> operands;
    operands.reserve(step.from.size());
    for (Column& column : step.from) operands.push_back(&column);
    if (step.op == Op::Defuzzify) {
        for (Figure::Layer& layer : plan_.figures[step.index].layers) {
            operands.push_back(&layer.degree);
            for (Column& column : layer.moving) operands.push_back(&column);
        }
    }
    return operands;
}

Plan Planner::finish() && {
    // Going backwards, a value gets its column at its last use, and gives it up at the step that makes it.
    constexpr Column unneeded = ~Column{0};
    std::vector<Column> homes(plan_.steps.size(), unneeded);
    std::vector<Column> vacant;
    std::vector<Step> needed;
    for (std::size_t value = plan_.steps.size(); value-- > 0;) {
        Step step = plan_.steps[value];
        if (step.op != Op::Output && homes[value] == unneeded) continue;
        // A `Fill` reads nothing, and the first one has nothing before it.
        for (Column* const operand : step.op == Op::Fill ? std::vector<Column*>() : operands_of(step)) {
            if (homes[*operand] == unneeded) {
                if (vacant.empty()) vacant.push_back(static_cast<Column>(plan_.columns++));
                homes[*operand] = vacant.back();
                vacant.pop_back();
            }
            *operand = homes[*operand];
        }
        if (step.op != Op::Output) vacant.push_back(step.to = homes[value]);
        needed.push_back(step);
    }
    plan_.steps.assign(needed.rbegin(), needed.rend());
    return std::move(plan_);
}

}  // namespace formic::fuzzy
