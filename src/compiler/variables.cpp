#include "compiler/variables.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "compiler/operand.hpp"

namespace formic::compiler {
namespace {

// A float is compared as a float, so that a default of 0.1 is not above a `max` of 0.1.
template <class Number>
std::optional<std::string> objection_to_range(const model::Variable& variable, Number initial) {
    const std::string& name = variable.name.value;
    if (variable.min && variable.max && !(*variable.min <= *variable.max)) {
        return fmt::format("the min of '{}', {}, is above its max, {}", name, *variable.min, *variable.max);
    }
    if (variable.min && !(initial >= static_cast<Number>(*variable.min))) {
        return fmt::format("the default of '{}', {}, is below its min, {}", name, initial, *variable.min);
    }
    if (variable.max && !(initial <= static_cast<Number>(*variable.max))) {
        return fmt::format("the default of '{}', {}, is above its max, {}", name, initial, *variable.max);
    }
    return std::nullopt;
}

std::optional<std::string> objection_to_default(const model::Variable& variable) {
    if (const auto number = variable.initial.as<float>()) return objection_to_range(variable, *number);
    if (const auto whole = variable.initial.as<std::int32_t>())
        return objection_to_range<double>(variable, *whole);
    if (variable.min || variable.max) {
        return fmt::format("'{}' is {}, and only a number can have a min or a max", variable.name.value,
                           StaticType::of(variable.type).describe());
    }
    if (variable.initial.as<Agent>().value_or(Agent{}) != Agent{}) {
        return fmt::format("the default of '{}' can only be none", variable.name.value);
    }
    return std::nullopt;
}

std::optional<std::string> objection_to_keys(const model::Variable& variable) {
    const std::string& name = variable.name.value;
    if (variable.initial_code && variable.role != Role::Input && variable.role != Role::Var)
        return fmt::format("only an input or a var can have 'initial'; give '{}' a 'default'", name);
    if (!is_collection(variable.type.type)) {
        if (variable.when_full == WhenFull::Fault) return std::nullopt;
        return fmt::format("'{}' is no list or map, so it cannot have 'when_full'", name);
    }
    const StaticType item = StaticType::of(variable.type).item();
    if (variable.when_full == WhenFull::DropLeast && !item.is_number() && item.base != Type::Moment)
        return fmt::format("'drop_least' compares floats, ints or moments, but an item of '{}' is {}", name,
                           item.describe());
    if (variable.type.capacity == 0) return fmt::format("the type of '{}' needs a capacity", name);
    if (variable.default_items.size() > variable.type.capacity)
        return fmt::format("the default of '{}' has {} items, but its capacity is {}", name,
                           variable.default_items.size(), variable.type.capacity);
    return std::nullopt;
}

void check_literal(const model::Literal& literal, const model::TypeName& type, Diagnostics& diagnostics) {
    const Location& where = literal.text.where;
    if (convert(literal.value, type.type) == std::nullopt) {
        diagnostics.error(where, fmt::format("this must be {}", StaticType::of(type).describe()));
    } else if (literal.value.as<Agent>().value_or(Agent{}) != Agent{}) {
        diagnostics.error(where, "an agent in a default can only be none");
    } else if (type.enumeration && !type.enumeration->has(literal.value.as<Symbol>().value_or(Symbol()))) {
        diagnostics.error(where, not_a_value(literal.text.value, *type.enumeration));
    }
}

// Keys that come twice are put once, and what is of another type is left out. Both have been reported.
runtime::Variable::Stored compile_contents(const model::Variable& variable) {
    const model::TypeName& key_type = variable.type.parts.front();
    runtime::Variable::Stored stored{.shape = variable.type.shape(variable.when_full)};
    if (stored.shape.key) {
        stored.key_behavior = StaticType::of(key_type).behavior;
        stored.key_enumeration = key_type.enumeration;
    }
    stored.initial.resize(stored.shape.width());
    Collection contents(stored.shape, stored.initial.data());
    for (std::size_t i = 0; i < std::min<std::size_t>(variable.default_items.size(), stored.shape.capacity);
         ++i) {
        const auto item = convert(variable.default_items[i].value, stored.shape.item);
        if (!item) continue;
        if (!stored.shape.key) {
            static_cast<void>(contents.append(*item));
        } else if (i < variable.default_keys.size() &&
                   variable.default_keys[i].value.type() == key_type.type) {
            static_cast<void>(contents.put(variable.default_keys[i].value, *item));
        }
    }
    return stored;
}

}  // namespace

std::string not_a_value(std::string_view text, const Enumeration& enumeration) {
    constexpr std::size_t most_values_listed = 12;
    std::string hint = did_you_mean(text, enumeration.values);
    if (hint.empty() && enumeration.values.size() <= most_values_listed)
        hint = fmt::format("; its values are {}", fmt::join(enumeration.values, ", "));
    return fmt::format("'{}' is not a value of the enum '{}'{}", text, enumeration.name, hint);
}

void check_type(const model::TypeName& type, const Location& where, Diagnostics& diagnostics) {
    if (type.type != Type::Map) return;
    const StaticType key = StaticType::of(type).element();
    if (key.base != Type::Int && key.base != Type::Symbol && key.base != Type::Agent)
        diagnostics.error(where,
                          fmt::format("a key of a map must be an int, a symbol, an enum or an agent, not {}",
                                      key.describe()));
}

void check_variable(const model::Variable& variable, Diagnostics& diagnostics) {
    const Location& where = variable.name.where;
    check_type(variable.type, where, diagnostics);
    if (auto objection = objection_to_default(variable)) diagnostics.error(where, std::move(*objection));
    if (auto objection = objection_to_keys(variable)) diagnostics.error(where, std::move(*objection));
    if (variable.type.enumeration)
        check_literal({variable.initial, {variable.symbol, where}}, variable.type, diagnostics);
    for (const model::Literal& item : variable.default_items)
        check_literal(item, variable.type.parts.back(), diagnostics);
    std::unordered_set<std::uint32_t> seen;
    for (const model::Literal& key : variable.default_keys) {
        check_literal(key, variable.type.parts.front(), diagnostics);
        if (key.value.type() == Type::Agent) {
            diagnostics.error(key.text.where, "a map whose keys are agents starts empty");
        } else if (!seen.insert(key.value.bits()[0]).second) {
            diagnostics.error(key.text.where, fmt::format("the key '{}' is given twice", key.text.value));
        }
    }
}

runtime::Variable compile_variable(const model::Variable& variable) {
    const bool holds_many = is_collection(variable.type.type);
    const model::TypeName& held = holds_many ? variable.type.parts.back() : variable.type;
    runtime::Variable compiled{.name = variable.name.value,
                               .role = variable.role,
                               .initial = variable.initial,
                               .behavior = std::string(StaticType::of(held).behavior),
                               .min = variable.min,
                               .max = variable.max,
                               .where = variable.name.where,
                               .enumeration = held.enumeration};
    if (holds_many) compiled.collection = compile_contents(variable);
    return compiled;
}

}  // namespace formic::compiler
