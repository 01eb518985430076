// The values that a state gives, under `with`, for the params of the file that it uses, and those that a
// tree gives for the params of a subtree.
#include <fmt/core.h>

#include "compiler/expressions.hpp"

namespace formic::compiler {
namespace {

// Each file can pass its argument on several times over, which grows exponentially.
constexpr std::size_t most_argument_bytes = 2'000'000;

}  // namespace

ExpressionCompiler::Argument ExpressionCompiler::find_argument(std::string_view name) const {
    if (site_.subtree != nullptr) {
        for (const auto& [given, value, parameter] : site_.subtree->arguments) {
            if (parameter && given.value == name) return {&value, &*parameter, scope_, site_.subtree->outer};
        }
    }
    for (StateIndex state = scope_; state != runtime::no_state; state = unit_.program.states[state].parent) {
        for (const auto& [given, value, parameter] : unit_.states.source(state).arguments) {
            if (parameter && given.value == name && parameter->name.where.file == text_->where.file)
                return {&value, &*parameter, state};
        }
    }
    return {};
}

Checked ExpressionCompiler::argument(const Argument& given) {
    if (given.value->value.empty()) {
        unit_.declarations.add_symbol(given.parameter->symbol, given.parameter->name, 0);
        return Operand{StaticType::of(given.parameter->type),
                       calculator_.constant(given.parameter->initial).words};
    }
    if (unit_.argument_bytes > most_argument_bytes) return std::nullopt;
    unit_.argument_bytes += given.value->value.size();
    if (unit_.argument_bytes > most_argument_bytes) {
        unit_.diagnostics.error(
            given.value->where,
            fmt::format("the values under 'with' come to more than {} bytes of code, counting each use",
                        most_argument_bytes));
        return std::nullopt;
    }
    const Locals none;
    ExpressionCompiler outer(unit_, site_, emit_, none);
    outer.scope_ = given.user;
    outer.site_.subtree = given.subtree;
    outer.site_.narrated = false;
    outer.in_loop_ = in_loop_;
    Checked value = outer.evaluate_text(*given.value, StaticType::of(given.parameter->type),
                                        fmt::format("'{}'", given.parameter->name.value));
    if (value) value->literal.reset();
    return value;
}

}  // namespace formic::compiler
