// The second form of a guard, which shows the values of its parts as it goes.
#include <algorithm>

#include "compiler/expressions.hpp"
#include "expr/spelling.hpp"

namespace formic::compiler {
namespace {

// Spelling every part of a huge expression would take the square of its length.
constexpr std::size_t most_shown_parts = 32;

bool is_worth_showing(const Expression& part, const Expression* outer) {
    using enum Expression::Kind;
    if (part.kind == Name) return part.name != "self";
    if (part.kind == Field || part.kind == Call) return true;
    return outer != nullptr && outer->kind == Binary && outer->op >= expr::Operator::Less &&
           outer->op <= expr::Operator::NotEqual && !part.operands.empty();
}

}  // namespace

Checked ExpressionCompiler::narrate(const Expression& expression, Division division) {
    const Expression* const outer = std::exchange(outer_, &expression);
    const Checked value = evaluate_by_kind(expression, division);
    outer_ = outer;
    if (!value || !is_worth_showing(expression, outer) || shown_parts_ == most_shown_parts) return value;
    const std::span words(value->words.data(), value->type.words());
    const auto is_constant = [&](Word word) { return emit_.constant_bits(word).has_value(); };
    if (std::all_of(words.begin(), words.end(), is_constant) && !is_argument(expression.name)) return value;
    ++shown_parts_;
    emit_.post(static_cast<std::uint32_t>(unit_.program.effects.size()), words);
    unit_.program.effects.push_back(
        {.kind = runtime::Effect::Kind::Show,
         .event = {.fields = {{expr::spell(expression), Value(value->type.base, {})}}}});
    return value;
}

}  // namespace formic::compiler
