#pragma once

#include <map>
#include <tuple>

#include "fuzzy/plan.hpp"

namespace formic::fuzzy {

/// Gathers steps. One that is asked for twice is done once, and one that no output needs is not done at all.
class Planner {
public:
    static constexpr std::size_t most_steps = 500'000;
    static constexpr Column zero = 0;

    Planner() { constant(0); }

    Column add(Op op, std::array<Column, 3> from, const Numbers& numbers = {}, std::size_t index = 0);
    Column input(std::size_t index) { return add(Op::Input, {}, {}, index); }
    void output(std::size_t index, Column value) { add(Op::Output, {value}, {}, index); }
    Column constant(double value) { return add(Op::Fill, {}, {value}); }
    Column combine(Norm norm, Column a, Column b) {
        return add(Op::Combine, {a, b}, {}, static_cast<std::size_t>(norm));
    }
    Column sum(Column a, Column b) { return a == zero ? b : combine(Norm::UnboundedSum, a, b); }
    Column difference(Column a, Column b) { return add(Op::Plane, {a, b}, {1, -1}); }
    Column product(Column a, Column b) { return combine(Norm::AlgebraicProduct, a, b); }
    Column scaled(Column value, double factor, double offset = 0) {
        return factor == 1 && offset == 0 ? value : add(Op::Plane, {value}, {factor, 0, offset});
    }
    /// The value where it is from `least` to `most`, and 0 elsewhere.
    Column band(Column value, double least, double most = unbounded);
    Column select(Column flag, Column unless_zero, Column if_zero) {
        return add(Op::Select, {flag, unless_zero, if_zero});
    }
    Column call(Function function, Column a, Column b);
    Column defuzzify(Figure figure);

    /// Once it is, further steps are dropped and the plan is worthless.
    [[nodiscard]] bool full() const { return plan_.steps.size() >= most_steps; }
    /// Lets values share a column where their lives do not overlap.
    Plan finish() &&;

private:
    using Key = std::tuple<Op, std::array<Column, 3>, std::size_t, std::array<std::uint64_t, 6>>;

    std::vector<Column*> operands_of(Step& step);

    Plan plan_;  ///< Until `finish`, a column is the number of the step that makes it.
    std::map<Key, Column> known_;
};

}  // namespace formic::fuzzy
