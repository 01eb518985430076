#include "loader/agreement.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include <fmt/core.h>

#include "formats/yaml/declarations.hpp"
#include "loader/file_links.hpp"
#include "model/type_name.hpp"

namespace formic::loader {
namespace {

template <class Item, class Spell>
std::string listed(const std::vector<Item>& items, const Spell& spell) {
    std::string text;
    for (const Item& item : items) text += (text.empty() ? "" : ", ") + spell(item);
    return text;
}

std::string signature_of(const model::HostFunction& function) {
    const std::string arguments =
        listed(function.arguments, [](const model::TypeName& type) { return formats::spell(type); });
    return fmt::format("{{{}: [{}]{}}}", formats::key_of(function.kind), arguments,
                       function.result ? ", returns: " + formats::spell(*function.result) : "");
}

std::string signature_of(const model::Function& function) {
    const auto spell = [](const model::Function::Parameter& param) { return formats::spell(param.type); };
    return fmt::format("a function of ({})", listed(function.params, spell));
}

std::string signature_of(const model::Enum& declared) {
    return fmt::format("an enum of [{}]",
                       listed(declared.values, [](const Text& value) { return value.value; }));
}

/// Empty for an abstract one with no `returns`, which either kind can replace.
std::string_view kind_of(const model::Function& function) {
    if (function.value || function.result) return "a function with a value";
    return function.abstract ? "" : "a function with 'do'";
}

// True if they agree.
bool check_same(const Text& name, std::string_view what, const Text& other_name, std::string_view other,
                Diagnostics& diagnostics) {
    if (what != other && !diagnostics.full()) {
        diagnostics.error(
            name.where,
            fmt::format("'{}' is {} here, but {} in {}; a used file shares its names with its user",
                        name.value, what, other, place_of(other_name)));
    }
    return what == other;
}

// As in `faction: horde`, where the base has `faction: side`.
void take_enum(model::Variable& variable, const model::TypeName& type, std::span<const model::Enum> enums) {
    const std::optional<Text>& word = variable.type.enum_name;
    const auto is_named = [&](const model::Enum& declared) {
        return word && declared.name.value == word->value;
    };
    if (!variable.short_form || variable.type.type != Type::Symbol || std::ranges::any_of(enums, is_named))
        return;
    const std::string value = word ? word->value : variable.symbol;
    if (value.empty() || (type.enum_name && value == type.enum_name->value)) return;
    variable.type = type;
    variable.symbol = value;
    variable.initial = Symbol(value);
    variable.short_form = false;
}

bool is_same_code(const std::optional<Text>& a, const std::optional<Text>& b) {
    return a && b ? Reconciler::are_alike(*a, *b) : a.has_value() == b.has_value();
}

}  // namespace

void join_names(std::vector<Text>& names, const std::vector<Text>& more) {
    if (more.empty()) return;
    std::unordered_set<std::string> known;
    for (const Text& name : names) known.insert(name.value);
    for (const Text& name : more) {
        if (known.insert(name.value).second) names.push_back(name);
    }
}

bool Reconciler::reconcile(model::Variable& first, model::Variable& other) const {
    model::settle_short_form(first, enums_);
    model::settle_short_form(other, enums_);
    if (other.type.enum_name) take_enum(first, other.type, enums_);
    join_names(first.renamed_from, other.renamed_from);
    const auto same = [&](std::string_view prefix, std::string_view one, std::string_view another) {
        return check_same(first.name, fmt::format("{} {}", prefix, one), other.name,
                          fmt::format("{} {}", prefix, another), diagnostics_);
    };
    if (same("under", formats::section_of(first), formats::section_of(other)))
        return same("of type", formats::spell(first.type), formats::spell(other.type));
    first.is_resource = first.is_resource || other.is_resource;  // Or each claim would be one more error.
    return false;
}

bool Reconciler::reconcile(model::Function& first, model::Function& other) const {
    const auto same = [&](std::string_view one, std::string_view another) {
        return one.empty() || another.empty() ||
               check_same(first.name, one, other.name, another, diagnostics_);
    };
    const auto result_of = [](const model::Function& function) {
        return function.result ? "a function that returns " + formats::spell(*function.result) : "";
    };
    if (!same(signature_of(first), signature_of(other)) || !same(kind_of(first), kind_of(other)) ||
        !same(result_of(first), result_of(other)))
        return false;
    if (!first.result) first.result = other.result;
    return true;
}

bool Reconciler::reconcile(const model::HostFunction& first, const model::HostFunction& other) const {
    check_same(first.name, signature_of(first), other.name, signature_of(other), diagnostics_);
    return false;
}

bool Reconciler::reconcile(const model::Enum& first, const model::Enum& other) const {
    check_same(first.name, signature_of(first), other.name, signature_of(other), diagnostics_);
    return false;
}

Value Reconciler::default_of(const model::Variable& variable) const {
    const std::optional<Text>& name = variable.type.enum_name;
    if (!name || !variable.symbol.empty()) return variable.initial;
    const auto found = std::ranges::find_if(
        enums_, [&](const model::Enum& declared) { return declared.name.value == name->value; });
    return found != enums_.end() ? Value(Symbol(found->values.front().value)) : variable.initial;
}

bool Reconciler::are_alike(const model::Variable& a, const model::Variable& b) const {
    const auto are_equal = [](const std::vector<model::Literal>& one,
                              const std::vector<model::Literal>& other) {
        return std::ranges::equal(one, other, {}, &model::Literal::value, &model::Literal::value);
    };
    return default_of(a) == default_of(b) && a.min == b.min && a.max == b.max && a.when_full == b.when_full &&
           is_same_code(a.initial_code, b.initial_code) && are_equal(a.default_keys, b.default_keys) &&
           are_equal(a.default_items, b.default_items);
}

bool Reconciler::are_alike(const model::Function& a, const model::Function& b) {
    const auto name_of = [](const model::Function::Parameter& param) -> const std::string& {
        return param.name.value;
    };
    return a.abstract == b.abstract && is_same_code(a.value, b.value) &&
           (a.abstract || std::ranges::equal(a.params, b.params, {}, name_of, name_of)) &&
           std::ranges::equal(a.actions, b.actions,
                              [](const Text& x, const Text& y) { return are_alike(x, y); });
}

}  // namespace formic::loader
