#include "tools/equivalence/formula.hpp"

#include <algorithm>

#include "expr/parser.hpp"
#include "tools/equivalence/code.hpp"

namespace formic::equivalence {
namespace {

using expr::Expression;

Expression combined(expr::Operator op, std::optional<Expression> first, Expression second) {
    if (!first) return second;
    return {.kind = Expression::Kind::Binary, .op = op, .operands = {std::move(*first), std::move(second)}};
}

Expression literal(const std::string& code, bool holds) {
    Diagnostics none;
    Expression condition = expr::parse_expression({code}, none).value_or(Expression());
    if (holds) return condition;
    if (condition.kind == Expression::Kind::Unary) return condition.operands[0];
    return {.kind = Expression::Kind::Unary, .op = expr::Operator::Not, .operands = {std::move(condition)}};
}

// Some of the conditions that tell `holds` from all of `unwanted`, and none that the others make needless.
std::vector<std::size_t> telling_conditions(const Alphabet& alphabet, const std::vector<bool>& holds,
                                            const std::vector<Index>& unwanted) {
    const auto tells = [&](std::size_t condition, Index other) {
        return alphabet.combinations[other].holds[condition] != holds[condition];
    };
    std::vector<std::size_t> told_by(alphabet.combinations.size());
    for (const Index other : unwanted) {
        for (std::size_t i = 0; i < holds.size(); ++i) told_by[other] += tells(i, other) ? 1 : 0;
    }
    std::vector<std::size_t> kept;
    for (const bool holding : {false, true}) {  // A condition that holds is the easier to read.
        for (std::size_t i = holds.size(); i-- > 0;) {
            if (holds[i] != holding) continue;
            const auto needs_it = [&](Index other) { return told_by[other] == 1 && tells(i, other); };
            if (std::any_of(unwanted.begin(), unwanted.end(), needs_it)) {
                kept.push_back(i);
                continue;
            }
            for (const Index other : unwanted) told_by[other] -= tells(i, other) ? 1 : 0;
        }
    }
    std::sort(kept.begin(), kept.end());
    return kept;
}

}  // namespace

std::string formula_for(const Alphabet& alphabet, std::vector<Index> wanted,
                        const std::vector<Index>& unwanted) {
    if (unwanted.empty()) return {};
    std::optional<Expression> any;
    while (!wanted.empty()) {
        const std::vector<bool>& holds = alphabet.combinations[wanted[0]].holds;
        const std::vector<std::size_t> kept = telling_conditions(alphabet, holds, unwanted);
        std::optional<Expression> all;
        for (const std::size_t i : kept)
            all = combined(expr::Operator::And, std::move(all), literal(alphabet.conditions[i], holds[i]));
        if (all) any = combined(expr::Operator::Or, std::move(any), std::move(*all));
        std::erase_if(wanted, [&](Index other) {
            return std::all_of(kept.begin(), kept.end(), [&](std::size_t i) {
                return alphabet.combinations[other].holds[i] == holds[i];
            });
        });
    }
    return any ? code_of(std::move(*any)) : "false";
}

}  // namespace formic::equivalence
