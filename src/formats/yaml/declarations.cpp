#include "formats/yaml/declarations.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/reading.hpp"
#include "formats/text_forms.hpp"
#include "formats/yaml/keys.hpp"
#include "formats/yaml_traps.hpp"
#include "model/type_name.hpp"

namespace formic::formats {
namespace {

constexpr std::array<std::string_view, 5> variable_keys{"type", "default", "min", "max", "renamed_from"};
constexpr auto field_keys = std::span(variable_keys).first<4>();
constexpr std::array<std::string_view, 4> host_keys{"query", "returns", "action", "task"};

std::optional<model::TypeName> read_type(const Node& node, Diagnostics& diagnostics) {
    const std::optional<Text> text = read_text(node, "a type", diagnostics);
    return text ? model::expect_type_name(*text, diagnostics) : std::nullopt;
}

// With the same first letter, and at most one other added, lost, changed or swapped with its neighbour.
bool is_slip_for(std::string_view text, std::string_view word) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(text, word).in1 - text.begin());
    text.remove_prefix(same);
    word.remove_prefix(same);
    while (!text.empty() && !word.empty() && text.back() == word.back()) {
        text.remove_suffix(1);
        word.remove_suffix(1);
    }
    const bool swapped = text.size() == 2 && word.size() == 2 && text[0] == word[1] && text[1] == word[0];
    return same > 0 && (swapped || (text.size() <= 1 && word.size() <= 1));
}

// Also true of a number that is written wrongly, such as `1,5`.
bool starts_like_number(std::string_view text) {
    const std::size_t first = text.find_first_not_of("+-.");
    return is_number(text) || (first != std::string_view::npos && is_digit(text[first]));
}

std::optional<Type> type_of_bare_word(const Text& text, Diagnostics& diagnostics) {
    if (parse_bool(text.value).has_value()) return Type::Bool;
    if (starts_like_number(text.value)) return Type::Float;
    std::string hint = did_you_mean(text.value, type_names);
    if (hint.empty())
        hint = "; a value looks like 1.5, true or [1, 2], and a type like vec2 or agent<guard>.";
    diagnostics.error(
        text.where,
        fmt::format("'{0}' is neither a value nor a type{1} For a symbol, write \"{0}\" in quotes",
                    text.value, hint));
    return std::nullopt;
}

// JSON has to quote a duration, but has no reason to quote a number or a bool.
std::optional<Type> type_of_string(const Text& text, Diagnostics& diagnostics) {
    const std::string& value = text.value;
    if (is_number(value) && value.ends_with('s')) return Type::Float;
    const bool numeric = is_number(value) || (starts_like_number(value) &&
                                              value.find_first_not_of("+-.,0123456789") == std::string::npos);
    if (!numeric && !parse_bool(value).has_value()) return Type::Symbol;
    diagnostics.error(text.where, fmt::format("'{}' is in quotes; remove them, or declare its type", value));
    return std::nullopt;
}

std::optional<Type> type_of_value(const Node& node, Diagnostics& diagnostics) {
    if (node.kind == Node::Kind::Scalar) {
        return node.style == Node::Style::Plain ? type_of_bare_word(node.text, diagnostics)
                                                : type_of_string(node.text, diagnostics);
    }
    const auto is_list = [](const Node& item) { return item.kind == Node::Kind::List; };
    if (node.items.size() > 3 || std::ranges::any_of(node.items, is_list)) {
        diagnostics.error(
            node.text.where,
            "expected a vector of 2 or 3 numbers; there are no lists, so keep this one in the game, "
            "and ask for its items with a host query");
        return std::nullopt;
    }
    if (node.items.size() == 2) return Type::Vec2;
    if (node.items.size() == 3) return Type::Vec3;
    report_expected(node, node.kind == Node::Kind::List ? "a vector of 2 or 3 numbers" : "a value or a type",
                    diagnostics);
    return std::nullopt;
}

// A variable of the given type, or else of its value's. One of the two is there.
std::optional<model::Variable> make_variable(std::optional<model::TypeName> type, const Node* value,
                                             Diagnostics& diagnostics) {
    if (!type) {
        const std::optional<Type> inferred = type_of_value(*value, diagnostics);
        if (!inferred) return std::nullopt;
        type = {*inferred};
    }
    model::Variable variable{.type = *type, .initial = Value(type->type, {})};
    if (value == nullptr) return variable;
    const std::optional<Value> initial = read_value(*value, type->type, diagnostics);
    if (!initial) return std::nullopt;
    variable.initial = *initial;
    if (type->type == Type::Symbol) variable.symbol = value->text.value;
    return variable;
}

// JSON is known by the quotes of its keys.
bool is_json_string(const Entry& entry) {
    return entry.value.style == Node::Style::Quoted && written(entry.key.where).starts_with('"');
}

std::optional<model::Variable> read_short_form(const Entry& entry, Diagnostics& diagnostics) {
    const Node& node = entry.value;
    const std::optional<model::TypeName> type = model::parse_type_name(node.text);
    // In YAML, quotes mark a symbol. JSON has them around types too.
    const bool is_json = is_json_string(entry);
    if (!type && (is_json || node.style == Node::Style::Script) && looks_like_type(node.text.value)) {
        const std::string hint = did_you_mean(node.text.value, type_names);
        diagnostics.error(
            node.text.where,
            fmt::format(R"(unknown type '{}'{} For a symbol, write {{{} "{}"}})", node.text.value,
                        hint.empty() ? "; a type looks like float, bool or agent<guard>." : hint,
                        is_json ? R"("type": "symbol", "default":)" : R"(type = "symbol", default =)",
                        node.text.value));
        return std::nullopt;
    }
    return make_variable(type, type ? nullptr : &node, diagnostics);
}

std::optional<model::Variable> read_long_form(const Node& node, std::span<const std::string_view> keys,
                                              Diagnostics& diagnostics) {
    const bool keys_known = check_keys(node, keys, "a declaration", diagnostics);
    const auto read_bound = [&](std::string_view key) {
        const Node* bound = node.find(key);
        return bound != nullptr ? read_number(*bound, diagnostics) : std::nullopt;
    };
    const std::optional<double> min = read_bound("min");
    const std::optional<double> max = read_bound("max");
    const Node* value = node.find("default");
    std::optional<model::TypeName> type;
    if (const Node* written = node.find("type")) {
        type = read_type(*written, diagnostics);
        if (!type) return std::nullopt;
    } else if (!keys_known) {
        return std::nullopt;
    } else if (value == nullptr) {
        diagnostics.error(node.text.where, "a declaration needs a 'default' or a 'type'");
        return std::nullopt;
    }
    std::optional<model::Variable> variable = make_variable(type, value, diagnostics);
    if (variable && keys_known) {
        variable->min = min;
        variable->max = max;
        if (const Node* names = node.find("renamed_from"))
            variable->renamed_from = read_names(*names, "an earlier name", diagnostics);
    }
    return variable;
}

std::optional<model::Variable> read_either_form(const Entry& entry, Role role,
                                                std::span<const std::string_view> keys,
                                                Diagnostics& diagnostics) {
    std::optional<model::Variable> variable = entry.value.kind == Node::Kind::Map
                                                  ? read_long_form(entry.value, keys, diagnostics)
                                                  : read_short_form(entry, diagnostics);
    if (variable) {
        variable->name = entry.key;
        variable->role = role;
    }
    return variable;
}

const char* host_shape_problem(const Node* query, const Node* action, const Node* task, const Node* returns) {
    if (std::ranges::count(std::array{query, action, task}, nullptr) != 2)
        return "a host function has either 'query', 'action' or 'task'";
    if (query != nullptr && returns == nullptr) return "a query needs 'returns', with the type of its result";
    if (action != nullptr && returns != nullptr)
        return "an action returns nothing; for a result, make it a 'query'";
    if (task != nullptr && returns != nullptr) return "a task returns nothing; it succeeds or fails";
    return nullptr;
}

}  // namespace

std::string spell(const model::TypeName& type) {
    return type.behavior ? fmt::format("agent<{}>", type.behavior->value) : std::string(name_of(type.type));
}

bool looks_like_type(const std::string& text) {
    constexpr std::array foreign_types{"boolean", "double",  "integer", "number",
                                       "string",  "vector2", "vector3"};
    const std::string word = fold_case(text.substr(0, text.find('<')));
    return std::ranges::find(foreign_types, word) != foreign_types.end() ||
           std::ranges::any_of(type_names, [&](std::string_view name) { return is_slip_for(word, name); });
}

std::string_view section_of(Role role) {
    switch (role) {
    case Role::Param: return "params";
    case Role::Input: return "inputs";
    case Role::Global: return "globals";
    default: return "vars";
    }
}

std::string_view key_of(model::HostFunction::Kind kind) {
    using Kind = model::HostFunction::Kind;
    if (kind == Kind::Query) return "query";
    return kind == Kind::Task ? "task" : "action";
}

std::optional<model::Variable> read_variable(const Entry& entry, Role role, Diagnostics& diagnostics) {
    return read_either_form(entry, role, variable_keys, diagnostics);
}

std::optional<model::Variable> read_field(const Entry& entry, Role role, Diagnostics& diagnostics) {
    return read_either_form(entry, role, field_keys, diagnostics);
}

bool has_earlier_names(const Entry& entry) {
    if (entry.key.value != "renamed_from") return false;
    const Node& node = entry.value;
    if (node.kind == Node::Kind::List)
        return !node.items.empty() &&
               (node.items[0].style == Node::Style::Quoted || !is_number(node.items[0].text.value));
    const std::string& text = node.text.value;
    return node.kind == Node::Kind::Scalar &&
           (node.style == Node::Style::Plain || node.style == Node::Style::Script || is_json_string(entry)) &&
           !model::parse_type_name(node.text) && !is_number(text) && !parse_bool(text).has_value();
}

std::optional<model::HostFunction> read_host_function(const Entry& entry, Diagnostics& diagnostics) {
    using Kind = model::HostFunction::Kind;
    const Node& node = entry.value;
    if (node.kind != Node::Kind::Map) {
        report_expected(node, "{query: [types], returns: type}, {action: [types]} or {task: [types]}",
                        diagnostics);
        return std::nullopt;
    }
    const std::size_t errors = diagnostics.count();
    const Node* query = node.find("query");
    const Node* action = node.find("action");
    const Node* task = node.find("task");
    const Node* returns = node.find("returns");
    const char* problem = host_shape_problem(query, action, task, returns);
    if (check_keys(node, host_keys, "a host function", diagnostics) && problem != nullptr) {
        diagnostics.error(entry.key.where, problem);
    }
    model::HostFunction function{.name = entry.key, .kind = query != nullptr ? Kind::Query : Kind::Action};
    if (task != nullptr) function.kind = Kind::Task;
    if (returns != nullptr) function.result = read_type(*returns, diagnostics);
    if (const Node* arguments = node.find(key_of(function.kind))) {
        for (const Node& argument : one_or_many(*arguments)) {
            function.arguments.push_back(read_type(argument, diagnostics).value_or(model::TypeName{}));
        }
    }
    if (diagnostics.count() > errors || has_rejected_part(node)) return std::nullopt;
    return function;
}

}  // namespace formic::formats
