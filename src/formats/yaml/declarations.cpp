#include "formats/yaml/declarations.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/reading.hpp"
#include "formats/text_forms.hpp"
#include "formats/yaml/defaults.hpp"
#include "formats/yaml/keys.hpp"
#include "formats/yaml_traps.hpp"
#include "model/soundness.hpp"

namespace formic::formats {
namespace {

constexpr auto variable_keys = std::to_array<std::string_view>(
    {"type", "default", "min", "max", "renamed_from", "initial", "when_full"});
constexpr auto field_keys = std::span(variable_keys).first<5>();
constexpr auto subtree_param_keys = std::span(variable_keys).first<4>();
constexpr std::array<std::string_view, 4> host_keys{"query", "returns", "action", "task"};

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

// JSON is known by the quotes of its keys.
bool is_json_string(const Entry& entry) {
    return entry.value.style == Node::Style::Quoted && written(entry.key.where).starts_with('"');
}

// In YAML, quotes mark a symbol. JSON and Lua have them around types too. Reports a string of theirs that
// is nearly a type.
bool check_misspelt_type(const Entry& entry, std::span<const model::Enum> enums, Diagnostics& diagnostics) {
    const Text& text = entry.value.text;
    const bool is_json = is_json_string(entry);
    if (!is_json && entry.value.style != Node::Style::Script) return false;
    std::string hint;
    for (const model::Enum& declared : enums) {
        const std::string& name = declared.name.value;
        if (name == text.value) return false;
        if (is_slip_for(text.value, name)) hint = fmt::format("; did you mean '{}'?", name);
    }
    if (hint.empty() && !looks_like_type(text.value)) return false;
    if (hint.empty()) hint = did_you_mean(text.value, type_names);
    diagnostics.error(
        text.where,
        fmt::format(R"(unknown type '{}'{} For a symbol, write {{{} "{}"}})", text.value,
                    hint.empty() ? "; a type looks like float, agent<guard> or list<vec2, 16>." : hint,
                    is_json ? R"("type": "symbol", "default":)" : R"(type = "symbol", default =)",
                    text.value));
    return true;
}

bool names_type(const Node& node) {
    const std::string& text = node.text.value;
    const bool is_bare = node.kind == Node::Kind::Scalar && node.style == Node::Style::Plain;
    return model::parse_type_name(node.text) || model::starts_like_collection(text) ||
           (is_bare && model::is_one_word(text) && !parse_bool(text).has_value());
}

// Gives it the type that is written, or else that of its default. One of the two is there.
bool read_type_and_default(const Node* type, const Node* value, model::Variable& variable,
                           Diagnostics& diagnostics) {
    std::optional<model::TypeName> found;
    if (type != nullptr) {
        found = read_type(*type, diagnostics);
    } else if (const std::optional<Type> inferred = type_of_default(*value, diagnostics)) {
        found = model::TypeName{*inferred};
    }
    if (!found) return false;
    variable.type = *found;
    variable.initial = Value(found->type, {});
    return value == nullptr || read_default(*value, variable, diagnostics);
}

bool read_short_form(const Entry& entry, std::span<const model::Enum> enums, model::Variable& variable,
                     Diagnostics& diagnostics) {
    const Node& node = entry.value;
    variable.short_form = true;
    if (names_type(node)) return read_type_and_default(&node, nullptr, variable, diagnostics);
    return !check_misspelt_type(entry, enums, diagnostics) &&
           read_type_and_default(nullptr, &node, variable, diagnostics);
}

WhenFull read_when_full(const Node& node, Diagnostics& diagnostics) {
    const auto* const found = std::ranges::find(when_full_names, node.text.value);
    if (found != when_full_names.end()) return static_cast<WhenFull>(found - when_full_names.begin());
    const std::string hint = did_you_mean(node.text.value, when_full_names);
    if (hint.empty()) {
        report_expected(node, "drop_oldest, drop_least, ignore or fault", diagnostics);
    } else {
        diagnostics.error(node.text.where,
                          fmt::format("'when_full' cannot be '{}'{}", node.text.value, hint));
    }
    return WhenFull::Fault;
}

bool read_long_form(const Node& node, std::span<const std::string_view> keys, model::Variable& variable,
                    Diagnostics& diagnostics) {
    const bool keys_known = check_keys(node, keys, "a declaration", diagnostics);
    const auto read_bound = [&](std::string_view key) {
        const Node* bound = node.find(key);
        return bound != nullptr ? read_number(*bound, diagnostics) : std::nullopt;
    };
    const std::optional<double> min = read_bound("min");
    const std::optional<double> max = read_bound("max");
    const Node* type = node.find("type");
    const Node* value = node.find("default");
    const Node* initial = node.find("initial");
    if (type == nullptr && !keys_known) return false;
    if (type == nullptr && value == nullptr) {
        diagnostics.error(node.text.where, initial != nullptr
                                               ? "'initial' needs a 'type' beside it, such as float"
                                               : "a declaration needs a 'default' or a 'type'");
        return false;
    }
    if (!read_type_and_default(type, value, variable, diagnostics)) return false;
    if (keys_known) {
        variable.min = min;
        variable.max = max;
        if (const Node* names = node.find("renamed_from"))
            variable.renamed_from = read_names(*names, "an earlier name", diagnostics);
        if (const Node* policy = node.find("when_full"))
            variable.when_full = read_when_full(*policy, diagnostics);
        if (initial != nullptr)
            variable.initial_code =
                read_written_expression(*initial, "an expression, such as max_hp or vec2(1, 2)", diagnostics);
    }
    return model::is_sound(variable, value != nullptr, diagnostics);
}

std::optional<model::Variable> read_either_form(const Entry& entry, Role role,
                                                std::span<const std::string_view> keys,
                                                std::span<const model::Enum> enums,
                                                Diagnostics& diagnostics) {
    model::Variable variable{.name = entry.key, .role = role};
    const bool is_read = entry.value.kind == Node::Kind::Map
                             ? read_long_form(entry.value, keys, variable, diagnostics)
                             : read_short_form(entry, enums, variable, diagnostics);
    if (!is_read) return std::nullopt;
    return variable;
}

const char* host_shape_problem(const Node* query, const Node* action, const Node* task, const Node* returns) {
    if (std::ranges::count(std::array{query, action, task}, nullptr) != 2)
        return "a host function has either 'query', 'action' or 'task'";
    if (query != nullptr && returns == nullptr) return "a query needs 'returns', with the type of its result";
    if (action != nullptr && returns != nullptr)
        return "an action returns nothing; for a result, make it a 'query'";
    return nullptr;
}

}  // namespace

std::string spell(const model::TypeName& type) {
    if (type.enum_name) return type.enum_name->value;
    std::vector<std::string> inside;
    if (type.behavior) inside.push_back(type.behavior->value);
    for (const model::TypeName& part : type.parts) inside.push_back(spell(part));
    if (type.capacity > 0) inside.push_back(std::to_string(type.capacity));
    if (inside.empty()) return std::string(name_of(type.type));
    return fmt::format("{}<{}>", name_of(type.type), fmt::join(inside, ", "));
}

bool looks_like_type(const std::string& text) {
    constexpr std::array foreign_types{"boolean", "double",  "integer", "number",
                                       "string",  "vector2", "vector3"};
    const std::string word = fold_case(text.substr(0, text.find('<')));
    const auto is_near = [&](const TypeInfo& type) {
        return is_slip_for(word, type.name) && (!is_collection(type.kind) || contains(text, "<"));
    };
    return std::ranges::find(foreign_types, word) != foreign_types.end() ||
           std::ranges::any_of(value_types, is_near) || model::starts_like_collection(text);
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

std::optional<model::TypeName> read_type(const Node& node, Diagnostics& diagnostics,
                                         model::Capacity capacity) {
    const std::optional<Text> text = read_text(node, "a type", diagnostics);
    return text ? model::expect_type_name(*text, diagnostics, capacity) : std::nullopt;
}

std::optional<model::Enum> read_enum(const Entry& entry, Diagnostics& diagnostics) {
    const Node& list = entry.value;
    if (list.kind != Node::Kind::List) {
        report_expected(list, "a list of values, such as [calm, angry]", diagnostics);
        return std::nullopt;
    }
    model::Enum declared{entry.key};
    for (const Node& item : list.items) {
        if (check_wide_comma(item, diagnostics)) continue;
        const bool is_read_as_null = item.kind == Node::Kind::Null && !item.text.value.empty();
        if (auto value = read_text(item, is_read_as_null ? "this value in quotes" : "a name", diagnostics))
            declared.values.push_back(std::move(*value));
    }
    if (declared.values.size() < list.items.size() || !model::is_sound(declared, diagnostics))
        return std::nullopt;
    return declared;
}

std::optional<model::Variable> read_variable(const Entry& entry, Role role,
                                             std::span<const model::Enum> enums, Diagnostics& diagnostics) {
    return read_either_form(entry, role, variable_keys, enums, diagnostics);
}

std::optional<model::Variable> read_field(const Entry& entry, std::span<const model::Enum> enums,
                                          Diagnostics& diagnostics) {
    return read_either_form(entry, Role::Var, field_keys, enums, diagnostics);
}

std::optional<model::Variable> read_subtree_param(const Entry& entry, std::span<const model::Enum> enums,
                                                  Diagnostics& diagnostics) {
    return read_either_form(entry, Role::Param, subtree_param_keys, enums, diagnostics);
}

model::Variable resource_of(Text name, std::int32_t capacity) {
    return {.name = std::move(name),
            .role = Role::Param,
            .type = {Type::Int},
            .initial = capacity,
            .min = 0,
            .is_resource = true};
}

std::optional<model::Variable> read_resource(const Entry& entry, Diagnostics& diagnostics) {
    constexpr std::array<std::string_view, 2> keys{"capacity", "renamed_from"};
    model::Variable resource = resource_of(entry.key, 0);
    const Node* capacity = &entry.value;
    if (entry.value.kind == Node::Kind::Map) {
        if (!check_keys(entry.value, keys, "a resource", diagnostics)) return std::nullopt;
        if (const Node* names = entry.value.find("renamed_from"))
            resource.renamed_from = read_names(*names, "an earlier name", diagnostics);
        capacity = entry.value.find("capacity");
    }
    if (capacity == nullptr) {
        diagnostics.error(entry.key.where, "a resource needs a 'capacity': how many can hold it at once");
        return std::nullopt;
    }
    const auto count = read_whole_number(*capacity, 0, std::numeric_limits<std::int32_t>::max(), diagnostics);
    if (!count) return std::nullopt;
    resource.initial = static_cast<std::int32_t>(*count);
    return resource;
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
