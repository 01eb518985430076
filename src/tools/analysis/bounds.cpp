#include "tools/analysis/bounds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_set>

namespace formic::analysis {
namespace {

constexpr float unbounded = std::numeric_limits<float>::infinity();
// Of the bounds of a condition, and of the ranges of a bound, since each is compared with each.
constexpr std::size_t most_kept_bounds = 32;

/// The number that a comparison takes the bits for, or the next one in a direction of -1 or 1.
double number_beside(Bits bits, bool is_float, int direction) {
    if (!is_float) return static_cast<double>(static_cast<std::int32_t>(bits)) + direction;
    const auto value = std::bit_cast<float>(bits);
    return direction == 0 ? value : std::nextafter(value, direction < 0 ? -unbounded : unbounded);
}

/// The terms that a chain of `And`, or of `Or`, joins.
std::vector<Term> joined_by(const Terms& terms, Op op, Term whole) {
    std::vector<Term> joined;
    std::unordered_set<Term> seen;
    for (std::vector waiting{whole}; !waiting.empty();) {
        const Term term = waiting.back();
        waiting.pop_back();
        if (!seen.insert(term).second) continue;
        if (const Node& node = terms[term]; node.op == op) {
            waiting.insert(waiting.end(), {node.operands[1], node.operands[0]});
        } else {
            joined.push_back(term);
        }
    }
    return joined;
}

}  // namespace

std::optional<Bounds::Bound> Bounds::bound_of_test(Term test) const {
    const auto is_flag = [&](Term term) {
        return terms_.is_leaf(term) && terms_.quantity(term).type() == Type::Bool;
    };
    const Op op = terms_[test].op;
    const Term left = terms_[test].operands[0];
    const Term right = terms_[test].operands[1];
    if (is_flag(test)) return Bound{test, false, {{1, 1}}};
    if (op == Op::Not && is_flag(left)) return Bound{left, false, {{0, 0}}};
    if (!is_comparison(op) || op == Op::NotEqual || op == Op::IntNotEqual) return std::nullopt;

    const bool subject_is_left = !terms_.bits(left);
    const std::optional<Bits> bits = terms_.bits(subject_is_left ? right : left);
    const bool is_float = op < Op::IntAdd;
    if (!bits || std::isnan(number_beside(*bits, is_float, 0))) return std::nullopt;
    const int step = op == Op::Less || op == Op::IntLess ? 1 : 0;
    const double end = number_beside(*bits, is_float, subject_is_left ? -step : step);
    Range range{end, end};
    if (op != Op::Equal && op != Op::IntEqual)
        range = subject_is_left ? Range{-unbounded, end} : Range{end, unbounded};
    return Bound{subject_is_left ? left : right, is_float, {range}};
}

std::optional<Bounds::Bound> Bounds::bound_of_alternatives(Term disjunction) const {
    const std::vector<Term> tests = joined_by(terms_, Op::Or, disjunction);
    std::optional<Bound> all = tests.size() <= most_kept_bounds ? bound_of_test(tests[0]) : std::nullopt;
    if (!all) return std::nullopt;
    for (const Term test : std::span(tests).subspan(1)) {
        const std::optional<Bound> next = bound_of_test(test);
        if (!next || next->subject != all->subject || next->is_float != all->is_float) return std::nullopt;
        all->ranges.push_back(next->ranges[0]);
    }
    return all;
}

const std::vector<Bounds::Bound>& Bounds::bounds_of(Term condition) {
    const auto [known, is_new] = bounds_.try_emplace(condition);
    std::vector<Bound>& bounds = known->second;
    if (!is_new) return bounds;
    for (const Term conjunct : joined_by(terms_, Op::And, condition)) {
        std::optional<Bound> bound = bound_of_alternatives(conjunct);
        if (!bound) continue;
        bound->is_unassigned = std::ranges::all_of(terms_.leaves(bound->subject), [&](Term leaf) {
            const Quantity& quantity = terms_.quantity(leaf);
            return quantity.source == Quantity::Source::Data && !quantity.assigned;
        });
        bounds.push_back(std::move(*bound));
        if (bounds.size() == most_kept_bounds) break;
    }
    return bounds;
}

bool Bounds::are_apart(Term a, Term b, bool only_unassigned) {
    const auto overlap = [](const Bound& one, const Bound& other) {
        return std::ranges::any_of(one.ranges, [&](const Range& range) {
            return std::ranges::any_of(other.ranges, [&](const Range& second) {
                return range.low <= second.high && second.low <= range.high;
            });
        });
    };
    const std::vector<Bound>& others = bounds_of(b);
    for (const Bound& one : bounds_of(a)) {
        if (only_unassigned && !one.is_unassigned) continue;
        for (const Bound& other : others) {
            if (one.subject == other.subject && one.is_float == other.is_float && !overlap(one, other))
                return true;
        }
    }
    return false;
}

}  // namespace formic::analysis
