// The `initial` of inputs and vars.
#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"

namespace formic::compiler {

std::nullopt_t ExpressionCompiler::refuse_in_initial(const Expression& expression, std::string_view what) {
    return fail(
        start_of(expression),
        fmt::format(
            "'initial' is worked out from params and globals, and cannot use {}; assign the value in 'enter'",
            what));
}

bool ExpressionCompiler::may_stand_in_initial(const Expression& expression) {
    using enum Expression::Kind;
    const Declarations& declarations = unit_.declarations;
    const std::string& name = expression.name;
    const bool is_word = expression.kind == Name && !locals_.find(name) && !is_argument(name);
    bool is_refused = false;
    if (is_word || (expression.kind == Field && is_self(expression.operands[0]))) {
        if (const auto index = declarations.variable(name)) {
            const Role role = unit_.behavior.variables[*index].role;
            if (role == Role::Param || role == Role::Global) return true;
            refuse_in_initial(expression, fmt::format("'{}', which is {}", name, describe(role)));
            return false;
        }
        is_refused = name == "dt" || name == "time_in_state" || name == "leader" || name == "slot";
    } else if (expression.kind == Call && declarations.own_function(name) == nullptr) {
        is_refused = declarations.is_callable(name) || senses(expression) || name == "in" ||
                     name == "alive" || name == "is" || name == "ready" || name == "free";
    }
    if (is_refused) refuse_in_initial(expression, fmt::format("'{}'", name));
    return !is_refused;
}

void compile_initializers(Unit& unit) {
    runtime::ProgramData& program = unit.program;
    for (std::uint32_t index = 0; index < unit.behavior.variables.size(); ++index) {
        const model::Variable& variable = unit.behavior.variables[index];
        if (!variable.initial_code) continue;
        const Text& text = *variable.initial_code;
        if (text.function) {
            unit.diagnostics.error(text.where, "'initial' is an expression in a string, not a Lua function");
            continue;
        }
        StepEmitter emitter;
        Locals none;
        const std::size_t argument_bytes = unit.argument_bytes;
        ExpressionCompiler expressions(unit, {.state = unit.arguments.scope_of(text), .is_initial = true},
                                       emitter, none);
        const Checked value = expressions.evaluate_text(text, StaticType::of(variable.type),
                                                        fmt::format("'{}'", variable.name.value));
        if (unit.arguments.givers(text).size() > 1 && unit.argument_bytes != argument_bytes)
            expressions.fail(0, fmt::format("an agent has one '{}', but several states give what this reads "
                                            "under 'with'; assign it in 'enter'",
                                            variable.name.value));
        if (!value) continue;
        if (value->stored) expressions.copy_contents(expressions.variable(index), *value, 0);
        for (std::uint32_t word = 0; word < value->type.words(); ++word)
            emitter.store(index, word, value->words[word]);
        program.initializers.push_back({index, emitter.finish(unit.nodes, program), text.value});
        program.variables[index].given = static_cast<std::uint32_t>(program.variables.size());
        program.variables.push_back(
            {.name = variable.name.value + " given", .role = Role::Hidden, .initial = Value(false)});
    }
}

}  // namespace formic::compiler
