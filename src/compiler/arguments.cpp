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
    if (value->stored)
        value->stored = std::make_shared<StoredValue>(
            StoredValue{value->stored->place, parameter.name.value,
                        fmt::format("'{}' is a param, so it cannot be changed", parameter.name.value)});
    return value;
}

}  // namespace formic::compiler
