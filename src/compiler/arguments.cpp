// The values that are given under `with`.
#include <fmt/core.h>

#include "compiler/expressions.hpp"

namespace formic::compiler {
namespace {

// Each file can pass its argument on several times over, which grows exponentially.
constexpr std::size_t most_argument_bytes = 2'000'000;

}  // namespace

// A value that a state gives, under `with`, for a param of the file that it uses, or a tree for one of a
// subtree.
ExpressionCompiler::Argument ExpressionCompiler::find_argument(std::string_view name,
                                                               const SubtreeUse* subtree,
                                                               const Text& reader) const {
    if (subtree != nullptr) {
        for (const auto& [given, value, parameter] : subtree->arguments) {
            if (parameter && given.value == name) return {&value, &*parameter, scope_, subtree->outer, true};
        }
    }
    for (StateIndex state = scope_; state != runtime::no_state; state = unit_.program.states[state].parent) {
        for (const auto& [given, value, parameter] : unit_.states.source(state).arguments) {
            if (parameter && given.value == name && parameter->name.where.file == reader.where.file)
                return {&value, &*parameter, state};
        }
    }
    return {};
}

ExpressionCompiler::Output ExpressionCompiler::output_of(std::string_view argument) const {
    Argument given = find_argument(argument);
    if (!given.is_of_subtree) return {std::nullopt, fmt::format("'{}' cannot be assigned to", argument)};
    const StaticType type = StaticType::of(given.parameter->type);
    std::string_view name;
    while (given.is_of_subtree) {
        name = given.value->value;
        given = given.parameter->role == Role::Var ? Argument()
                                                   : find_argument(name, given.subtree, *given.value);
    }
    const auto index = given.value == nullptr ? unit_.declarations.variable(name) : std::nullopt;
    if (!index || unit_.behavior.variables[*index].role != Role::Var)
        return {std::nullopt,
                fmt::format("'{0}' is a param, so it can be changed only if each use of the subtree "
                            "gives it a var, as in with: {{{0}: my_var}}",
                            argument)};
    const StaticType own = StaticType::of(unit_.behavior.variables[*index].type);
    if (own.base == type.base && unit_.declarations.accepts(own, type)) return {index};
    return {std::nullopt, fmt::format("'{}' is {}, but the var '{}' that it is given is {}", argument,
                                      type.describe(), name, own.describe())};
}

bool ExpressionCompiler::admit_argument(std::size_t bytes, const Location& where) {
    if (unit_.argument_bytes > most_argument_bytes) return false;
    unit_.argument_bytes += bytes;
    if (unit_.argument_bytes <= most_argument_bytes) return true;
    unit_.diagnostics.error(
        where, fmt::format("the values under 'with' come to more than {} bytes of code, counting each use",
                           most_argument_bytes));
    return false;
}

Checked ExpressionCompiler::default_of(const model::Variable& parameter) {
    constexpr std::size_t bytes_an_item = 16;
    if (!admit_argument(parameter.default_items.size() * bytes_an_item, parameter.name.where))
        return std::nullopt;
    unit_.declarations.check_default(parameter);
    const StaticType type = StaticType::of(parameter.type);
    std::optional<runtime::Variable::Stored> stored = compile_variable(parameter).collection;
    if (!stored) return Operand{type, calculator_.constant(parameter.initial).words};

    using Operation = runtime::Access::Operation;
    const Operand copy = local_collection(type, stored->shape, parameter.name.value);
    access(Operation::Clear, copy, {}, 0);
    const Collection contents(stored->shape, stored->initial.data());
    for (std::uint32_t i = 0; i < contents.size(); ++i) {
        const Operand item = calculator_.constant(contents.item(i));
        if (type.base == Type::Map) {
            write_item({copy, calculator_.constant(contents.key(i)), 0}, item);
        } else {
            access(Operation::Append, copy, item.used_words(), 0);
        }
    }
    return copy;
}

Checked ExpressionCompiler::argument(const Argument& given) {
    const model::Variable& parameter = *given.parameter;
    if (given.is_of_subtree && parameter.role == Role::Var) {
        // The loader leaves out one whose type it does not know.
        const auto index = unit_.declarations.variable(given.value->value);
        return index ? Checked(variable(*index)) : std::nullopt;
    }
    Checked value;
    if (given.value->value.empty()) {
        value = default_of(parameter);
    } else if (admit_argument(given.value->value.size(), given.value->where)) {
        Locals none;
        ExpressionCompiler outer(unit_, site_, emit_, none);
        outer.scope_ = given.user;
        outer.site_.subtree = given.subtree;
        outer.site_.narrated = false;
        outer.given_for_ = &parameter;
        if (given.value->value == parameter.name.value) outer.member_ = member_;  // It is only passed on.
        value = outer.evaluate_text(*given.value, StaticType::of(parameter.type),
                                    fmt::format("'{}'", parameter.name.value));
    }
    if (!value) return value;
    value->literal.reset();
    if (!value->stored) return value;
    const std::string& name = parameter.name.value;
    value->stored = std::make_shared<StoredValue>(
        StoredValue{value->stored->place, name,
                    given.is_of_subtree ? output_of(name).problem
                                        : fmt::format("'{}' is a param, so it cannot be changed", name)});
    return value;
}

}  // namespace formic::compiler
