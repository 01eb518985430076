// A behaviour's own functions, whose code is put in the place of each call.
#include <algorithm>

#include <fmt/format.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"
#include "expr/parser.hpp"

namespace formic::compiler {
namespace {

// Each function can call the next several times over, which grows exponentially.
constexpr std::size_t most_inlined_bytes = 2'000'000;
// With what one piece of code can add, the compiler and the interpreter can still recurse on it.
constexpr std::size_t deepest_call = 128;

std::size_t bytes_of(const model::Function& function) {
    std::size_t bytes = 1 + function.params.size() + (function.value ? function.value->value.size() : 0);
    for (const Text& text : function.actions) bytes += text.value.size();
    return bytes;
}

std::string describe_circle(const std::vector<const model::Function*>& open,
                            const model::Function& function) {
    std::string way;
    for (auto next = std::ranges::find(open, &function) + 1; next != open.end(); ++next)
        way += fmt::format("{}'{}'", way.empty() ? ", by way of " : " and ", (*next)->name.value);
    return fmt::format("'{}' calls itself{}; a function cannot be recursive, so use 'for' or a question",
                       function.name.value, way);
}

bool reads_argument(const Expression& expression, const ArgumentIndex& arguments) {
    if (expression.kind == Expression::Kind::Name) return arguments.is_computed(expression.name);
    return std::ranges::any_of(expression.operands,
                               [&](const Expression& operand) { return reads_argument(operand, arguments); });
}

}  // namespace

bool ExpressionCompiler::has_effects(const model::Function& function) const {
    if (function.curve) return false;
    Inlining& inlining = unit_.inlining;
    // Until it is known, which ends a circle.
    const auto [known, is_new] = inlining.has_effects.try_emplace(&function, true);
    if (!is_new) return known->second;
    if (!function.value || function.value->function || inlining.depth > deepest_call) return true;
    Diagnostics ignored;
    const auto value = expr::parse_expression(*function.value, ignored);
    constexpr std::size_t depth_of_a_call = deepest_call / 8;
    inlining.depth += depth_of_a_call;
    const bool found = !value || reads_argument(*value, unit_.arguments) || has_effects(*value);
    inlining.depth -= depth_of_a_call;
    return inlining.has_effects[&function] = found;
}

Checked ExpressionCompiler::call_function(const Expression& call, const model::Function& function,
                                          bool is_statement) {
    Inlining& inlining = unit_.inlining;
    if (member_ && !function.curve) return refuse_among_members(call);
    if (call.operands.size() != function.params.size())
        return wrong_count(call, count_of_arguments(function.params.size()));
    std::vector<Checked> arguments;
    for (const auto& [name, type] : function.params) {
        arguments.push_back(evaluate_as(call.operands[arguments.size()], StaticType::of(type),
                                        fmt::format("'{}' of '{}'", name.value, call.name)));
    }
    if (function.abstract) return std::nullopt;  // That has been reported.
    if (!is_statement && !function.value)
        return fail(call.offset,
                    fmt::format("'{}' has 'do', so it is a statement and has no value", call.name));
    if (std::ranges::count(inlining.open, &function) > 0)
        return fail(call.offset, describe_circle(inlining.open, function));
    if (inlining.depth > deepest_call)
        return fail(call.offset,
                    fmt::format("with the functions that lead here, code nests more than {} levels deep",
                                deepest_call));
    if (inlining.bytes > most_inlined_bytes) return std::nullopt;
    inlining.bytes += bytes_of(function);
    if (inlining.bytes > most_inlined_bytes)
        return fail(call.offset,
                    fmt::format("the functions come to more than {} bytes of code, counting each call",
                                most_inlined_bytes));
    return inline_function(function, arguments);
}

Checked ExpressionCompiler::inline_function(const model::Function& function,
                                            const std::vector<Checked>& arguments) {
    Locals params;
    for (auto next = arguments.begin(); const model::Function::Parameter& parameter : function.params) {
        Checked value = *next++;
        if (value)
            value = Operand{.type = value->type,
                            .words = value->words,
                            .symbols = value->symbols,
                            .stored = value->stored};
        params.declare(parameter.name.value, value);
    }
    ExpressionCompiler inner(unit_, {site_.state, site_.events, nullptr, false, site_.is_initial}, emit_,
                             params);
    inner.scope_ = scope_;
    unit_.inlining.open.push_back(&function);
    unit_.inlining.called.insert(&function);
    Checked result;
    if (!function.value) {
        add_statements(function.actions, inner, emit_, params, unit_);
    } else if (function.result) {
        result = inner.evaluate_text(*function.value, StaticType::of(*function.result),
                                     fmt::format("the result of '{}'", function.name.value));
    } else if (const auto value = expr::parse_expression(*function.value, unit_.diagnostics)) {
        inner.read_from(*function.value);
        result = inner.evaluate(*value);
    }
    unit_.inlining.open.pop_back();
    if (result) result->literal.reset();
    return result;
}

// In a unit of their own, so that the program pays for nothing that they use.
void check_uncalled_functions(const Unit& compiled, const FindBehavior& find) {
    const std::vector<model::Function>& functions = compiled.behavior.functions;
    if (compiled.inlining.called.size() == functions.size()) return;
    Unit unit(compiled.behavior, find, compiled.diagnostics);
    unit.inlining = {.called = compiled.inlining.called, .is_trial = true};
    for (const model::Function& function : functions) {
        if (unit.inlining.called.contains(&function)) continue;
        StepEmitter emitter;
        Locals none;
        ExpressionCompiler expressions(unit, {unit.arguments.scope_of(function.name), &unit.events.all()},
                                       emitter, none);
        expressions.read_from(function.name);
        std::vector<Checked> arguments;
        for (const auto& [name, declared] : function.params) {
            const StaticType type = StaticType::of(declared);
            if (is_collection(type.base)) {
                CollectionShape shape = declared.shape();
                shape.capacity = 1;
                arguments.emplace_back(expressions.local_collection(type, shape, name.value));
            } else {
                // Any value that is no constant.
                const Word word = emitter.compute(Op::SelfRow);
                arguments.emplace_back(Operand{type, {word, word, word}});
            }
        }
        expressions.inline_function(function, arguments);
    }
}

}  // namespace formic::compiler
