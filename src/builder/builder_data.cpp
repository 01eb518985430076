// From a `Declaration` to a variable of the model.
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "builder/built.hpp"
#include "model/soundness.hpp"
#include "model/type_name.hpp"

namespace formic::builder {
namespace {

std::optional<model::TypeName> type_in(const Snippet& name, const Declaration& declaration,
                                       Diagnostics& diagnostics) {
    if (!declaration.type.empty())
        return model::expect_type_name(text_of({declaration.type, name.file, name.line}), diagnostics);
    if (!declaration.symbol.empty()) return model::TypeName{Type::Symbol};
    const Type type = declaration.default_value.value_or(Value()).type();
    if (!declaration.items.empty() || !declaration.entries.empty() || is_collection(type)) {
        diagnostics.error(text_of(name).where, R"(a list or a map needs its type, such as "list<vec2, 16>")");
        return std::nullopt;
    }
    return model::TypeName{type == Type::Int ? Type::Float : type};
}

Result<Value> default_in(const Declaration& declaration, Type type) {
    const Value zero(type, {});
    const bool has_symbol = !declaration.symbol.empty();
    if (has_symbol && declaration.default_value)
        return Error("give either 'default_value' or 'symbol', not both");
    if (type != Type::List && !declaration.items.empty()) return Error("only a list can have 'items'");
    if (type != Type::Map && !declaration.entries.empty()) return Error("only a map can have 'entries'");
    const Value given = has_symbol ? Symbol(declaration.symbol) : declaration.default_value.value_or(zero);
    const std::optional<Value> value = convert(given, type);
    if (!value) {
        return Error(fmt::format("the type is {}, but that of the default is {}", name_of(type),
                                 name_of(given.type())));
    }
    if (*value == zero) return zero;
    if (type == Type::Symbol && !has_symbol)
        return Error("give the default of a symbol as {.symbol = \"text\"}");
    return *value;
}

Result<model::Literal> literal_in(const Declaration::Item& item, Type type, const Location& where) {
    const auto* const text = std::get_if<std::string>(&item);
    const Value given = text != nullptr ? Symbol(*text) : std::get<Value>(item);
    const std::optional<Value> value = convert(given, type);
    if (!value) {
        return Error(
            fmt::format("the default has {} where the type has {}", name_of(given.type()), name_of(type)));
    }
    if (type == Type::Symbol && text == nullptr) return Error("give a symbol in a default as its text");
    if (value->as<Agent>().value_or(Agent{}) != Agent{})
        return Error("an agent in a default can only be none");
    return model::Literal{*value, {text != nullptr ? *text : "", where}};
}

Status add_defaults(const Declaration& declaration, model::Variable& variable) {
    const Result<Value> initial = default_in(declaration, variable.type.type);
    if (!initial) return initial.error();
    variable.initial = *initial;
    const std::vector<model::TypeName>& parts = variable.type.parts;
    Status status;
    const auto add = [&](const Declaration::Item& item, Type type, std::vector<model::Literal>& all) {
        if (Result<model::Literal> literal = literal_in(item, type, variable.name.where)) {
            all.push_back(std::move(*literal));
        } else {
            status = literal.error();
        }
    };
    for (const Declaration::Item& item : declaration.items)
        add(item, parts.back().type, variable.default_items);
    for (const auto& [key, item] : declaration.entries) {
        add(key, parts.front().type, variable.default_keys);
        add(item, parts.back().type, variable.default_items);
    }
    return status;
}

std::optional<model::Variable> variable_in(Role role, const Snippet& name, const Declaration& declaration,
                                           Diagnostics& diagnostics) {
    const std::optional<model::TypeName> type = type_in(name, declaration, diagnostics);
    if (!type) return std::nullopt;
    model::Variable variable{.name = text_of(name),
                             .role = role,
                             .type = *type,
                             .symbol = declaration.symbol,
                             .min = declaration.min,
                             .max = declaration.max,
                             .when_full = declaration.when_full};
    for (const std::string& earlier : declaration.renamed_from)
        variable.renamed_from.push_back(text_of({earlier, name.file, name.line}));
    if (!declaration.initial.empty())
        variable.initial_code = text_of({declaration.initial, name.file, name.line});
    if (const Status status = add_defaults(declaration, variable); !status) {
        diagnostics.error(variable.name.where, status.error().diagnostics().front().text);
        return std::nullopt;
    }
    const bool has_default =
        declaration.default_value || !declaration.symbol.empty() || !variable.default_items.empty();
    if (!model::is_sound(variable, has_default, diagnostics)) return std::nullopt;
    return variable;
}

}  // namespace

void declare(std::vector<model::Variable>& all, Role role, const Snippet& name,
             const Declaration& declaration, formats::Draft& draft) {
    if (auto variable = variable_in(role, name, declaration, draft.diagnostics)) {
        all.push_back(std::move(*variable));
    } else {
        draft.dropped.insert(name.text);
    }
}

}  // namespace formic::builder
