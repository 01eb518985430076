#include "compiler/declarations.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "expr/parser.hpp"

namespace formic::compiler {
namespace {

constexpr auto reserved_names =
    std::to_array<std::string_view>({"dt", "time_in_state", "self", "none", "event"});

std::optional<std::uint32_t> lookup(const std::unordered_map<std::string_view, std::uint32_t>& indexes,
                                    std::string_view name) {
    const auto found = indexes.find(name);
    return found == indexes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> objection_to_signature(const model::HostFunction& function) {
    const std::string& name = function.name.value;
    const bool query = function.kind == model::HostFunction::Kind::Query;
    if (query && !function.result) return fmt::format("the query '{}' needs 'returns'", name);
    if (function.kind == model::HostFunction::Kind::Action && function.result)
        return fmt::format("the action '{}' cannot return a value; make it a query", name);
    if (!query && function.result && is_collection(function.result->type))
        return fmt::format("the task '{}' cannot return a list or a map; a query can return a list", name);
    if (function.arguments.size() > max_host_arguments) {
        return fmt::format("'{}' has more than {} arguments", name, max_host_arguments);
    }
    if (std::ranges::any_of(function.arguments, is_collection, &model::TypeName::type))
        return fmt::format("'{}' cannot take a list or a map; the game can read one from its column", name);
    if (function.result && function.result->type == Type::Map)
        return fmt::format("'{}' cannot return a map; a query can return a list", name);
    if (function.result && function.result->type == Type::List && function.result->capacity == 0)
        return fmt::format("the list that '{}' returns needs a capacity", name);
    return std::nullopt;
}

std::optional<std::string> objection_to_body(const model::Function& function, std::string_view behavior) {
    const std::string& name = function.name.value;
    if (function.abstract)
        return fmt::format("the function '{}' is abstract, so '{}' must give its own under 'functions'", name,
                           behavior);
    if (function.value && !function.actions.empty())
        return fmt::format("the function '{}' has either 'value' or 'do', not both", name);
    if (function.result && !function.value)
        return fmt::format("the function '{}' has 'returns', but no 'value'", name);
    const bool is_scripted =
        (function.value && function.value->function) ||
        std::ranges::any_of(function.actions, [](const Text& text) { return text.function != nullptr; });
    if (is_scripted && !function.params.empty())
        return fmt::format("'{}' is a Lua function, so it can have no 'params'", name);
    if (is_scripted && function.value && (!function.result || is_collection(function.result->type)))
        return fmt::format("'{}' is a Lua function, so it needs 'returns', which is no list or map", name);
    return std::nullopt;
}

}  // namespace

std::string_view describe(Role role) {
    constexpr auto descriptions =
        std::to_array<std::string_view>({"a param", "an input", "a var", "a global", "hidden"});
    return descriptions[static_cast<std::size_t>(role)];
}

std::string only_host_writes(const model::Variable& variable) {
    if (variable.is_resource)
        return fmt::format("'{}' is a resource, whose capacity only the host changes", variable.name.value);
    return fmt::format("'{}' is {}, which only the host writes; to assign to it, declare it under 'vars'",
                       variable.name.value, describe(variable.role));
}

std::optional<std::string> objection_to_word(std::string_view name) {
    if (!expr::is_identifier(name)) {
        return fmt::format("'{}' cannot be a name; use letters, digits and '_', and start with no digit",
                           name);
    }
    if (expr::is_keyword(name) || std::count(reserved_names.begin(), reserved_names.end(), name) > 0) {
        return fmt::format("'{}' is a word of the language; choose another name", name);
    }
    return std::nullopt;
}

Declarations::Declarations(const model::Behavior& behavior, const FindBehavior& find,
                           runtime::ProgramData& program, Diagnostics& diagnostics)
    : own_(behavior), find_(find), program_(program), diagnostics_(diagnostics) {
    for (const model::Enum& declared : behavior.enums) declare(declared);
    for (const model::Variable& variable : behavior.variables) declare(variable);
    add_holder_counts();
    for (const model::HostFunction& function : behavior.host) declare(function);
    for (const model::Function& function : behavior.functions) declare(function);
    const auto declare_all = [&](const auto& calculations) {
        for (const auto& declared : calculations) {
            check_name(declared.name);
            calculations_.emplace(declared.name.value, declare_calculation(declared, program, diagnostics));
        }
    };
    if (check_count(behavior.fuzzy, &model::Fuzzy::name, max_fuzzy_systems, "fuzzy systems", diagnostics))
        declare_all(behavior.fuzzy);
    if (check_count(behavior.networks, &model::Network::name, max_networks, "networks", diagnostics))
        declare_all(behavior.networks);
    add_earlier_names();
    check_count(behavior.variables, &model::Variable::name, max_variables, "values", diagnostics);
}

void Declarations::check_default(const model::Variable& variable) {
    check_variable(variable, diagnostics_);
    add_symbols_of(variable, variable.name, 0);
}

void Declarations::add_symbols_of(const model::Variable& variable, const Text& source, std::uint32_t offset) {
    add_symbol(variable.symbol, source, offset);
    for (const auto* literals : {&variable.default_keys, &variable.default_items}) {
        for (const model::Literal& literal : *literals) {
            if (literal.value.type() == Type::Symbol && literal.value != Value(Symbol()))
                add_symbol(literal.text.value, source, offset);
        }
    }
}

void Declarations::declare(const model::Enum& declared) {
    const std::string& name = declared.name.value;
    if (declared.values.empty() || declared.values.size() > max_enum_values)
        diagnostics_.error(declared.name.where,
                           fmt::format("the enum '{}' must have from 1 to {} values", name, max_enum_values));
    Enumeration enumeration{name, {}};
    std::unordered_set<std::string_view> seen;
    for (const Text& value : declared.values) {
        if (value.value.empty()) diagnostics_.error(value.where, "a value of an enum cannot be empty");
        if (!seen.insert(value.value).second)
            diagnostics_.error(value.where,
                               fmt::format("'{}' has the value '{}' already", name, value.value));
        add_symbol(value.value, value, 0);
        enumeration.values.push_back(value.value);
    }
    program_.enumerations.push_back(std::make_shared<const Enumeration>(std::move(enumeration)));
}

void Declarations::declare(const model::Variable& variable) {
    if (!variable.is_of_subtree) check_name(variable.name);  // The loader has checked the others.
    check_default(variable);
    variables_.emplace(variable.name.value, program_.variables.size());
    const bool had_room = collection_bytes_ <= max_collection_bytes;
    if (is_collection(variable.type.type)) collection_bytes_ += variable.type.shape().width();
    if (collection_bytes_ <= max_collection_bytes)
        return program_.variables.push_back(compile_variable(variable));
    program_.variables.emplace_back();
    if (had_room)
        diagnostics_.error(
            variable.name.where,
            fmt::format("with '{}', the lists and maps of this behaviour take more than {} bytes",
                        variable.name.value, max_collection_bytes));
}

void Declarations::add_holder_counts() {
    for (std::size_t i = 0; i < own_.variables.size(); ++i) {
        if (!own_.variables[i].is_resource) continue;
        program_.variables[i].holders = static_cast<std::uint32_t>(program_.variables.size());
        program_.variables.push_back(
            {.name = own_.variables[i].name.value + " holders", .role = Role::Hidden, .initial = Value(0)});
        for (const Text& earlier : own_.variables[i].renamed_from)
            program_.variables.back().renamed_from.push_back(earlier.value + " holders");
    }
}

void Declarations::declare(const model::Function& function) {
    check_name(function.name);
    own_functions_.emplace(function.name.value, &function);
    std::unordered_set<std::string_view> seen;
    for (const auto& [name, type] : function.params) {
        check_type(type, name.where, diagnostics_);
        if (auto objection = objection_to_word(name.value))
            diagnostics_.error(name.where, std::move(*objection));
        if (!seen.insert(name.value).second)
            diagnostics_.error(name.where,
                               fmt::format("'{}' has a param '{}' already", function.name.value, name.value));
    }
    if (auto objection = objection_to_body(function, own_.name.value))
        diagnostics_.error(function.name.where, std::move(*objection));
}

void Declarations::declare(const model::HostFunction& function) {
    check_name(function.name);
    if (auto objection = objection_to_signature(function))
        diagnostics_.error(function.name.where, std::move(*objection));
    functions_.emplace(function.name.value, program_.host.size());
    runtime::HostDeclaration declaration{.name = function.name.value,
                                         .task = function.kind == model::HostFunction::Kind::Task,
                                         .where = function.name.where};
    for (const model::TypeName& argument : function.arguments) {
        declaration.arguments.push_back(argument.type);
        declaration.argument_behaviors.emplace_back(StaticType::of(argument).behavior);
        declaration.argument_enumerations.push_back(argument.enumeration);
    }
    if (function.result) {
        declaration.result = function.result->type;
        const bool gives_many = is_collection(function.result->type);
        const model::TypeName& given = gives_many ? function.result->parts.back() : *function.result;
        declaration.result_behavior = StaticType::of(given).behavior;
        declaration.result_enumeration = given.enumeration;
        if (gives_many) declaration.result_shape = function.result->shape();
    }
    program_.host.push_back(std::move(declaration));
}

void Declarations::add_earlier_names() {
    ByName<std::string_view> heirs;
    for (std::size_t i = 0; i < own_.variables.size(); ++i) {
        for (const Text& earlier : own_.variables[i].renamed_from) {
            const std::string& name = earlier.value;
            const auto [heir, is_first] = heirs.emplace(name, own_.variables[i].name.value);
            if (!expr::is_identifier(name) && !own_.variables[i].is_of_subtree) {
                check_name(earlier);
            } else if (const auto index = variable(name)) {
                diagnostics_.error(
                    earlier.where,
                    fmt::format("'{}' is still declared as {}, so nothing can be renamed from it", name,
                                describe(own_.variables[*index].role)));
            } else if (!is_first) {
                diagnostics_.error(earlier.where,
                                   fmt::format("'{}' is already renamed to '{}'", name, heir->second));
            }
            program_.variables[i].renamed_from.push_back(name);
        }
    }
}

void Declarations::check_name(const Text& name) {
    if (auto objection = objection_to(name.value)) diagnostics_.error(name.where, std::move(*objection));
}

std::optional<std::uint32_t> Declarations::variable(std::string_view name) const {
    return lookup(variables_, name);
}

std::optional<std::uint32_t> Declarations::function(std::string_view name) const {
    return lookup(functions_, name);
}

const model::Function* Declarations::own_function(std::string_view name) const {
    const auto found = own_functions_.find(name);
    return found == own_functions_.end() ? nullptr : found->second;
}

const DeclaredCalculation* Declarations::calculation(std::string_view name) const {
    const auto found = calculations_.find(name);
    return found == calculations_.end() ? nullptr : &found->second;
}

std::optional<std::string> Declarations::objection_to(std::string_view name) const {
    if (auto objection = objection_to_word(name)) return objection;
    if (const auto index = variable(name)) {
        const model::Variable& declared = own_.variables[*index];
        return fmt::format("'{}' is already declared as {}", name,
                           declared.is_resource ? "a resource" : describe(declared.role));
    }
    if (function(name)) return fmt::format("'{}' is already declared as a host function", name);
    if (own_function(name) != nullptr) return fmt::format("'{}' is already declared as a function", name);
    if (calculation(name) != nullptr)
        return fmt::format("'{}' is already declared as a fuzzy system or a network", name);
    return std::nullopt;
}

bool Declarations::is_a(std::string_view behavior, std::string_view kind) {
    if (behavior == kind) return true;
    const model::Behavior* const found = this->behavior(behavior);
    return found != nullptr && found->is_a(kind);
}

bool Declarations::accepts(const StaticType& wanted, const StaticType& given) {
    if (wanted.base == Type::Float) return given.is_number();
    if (wanted.base != given.base) return false;
    if (is_collection(wanted.base)) {
        const auto agree = [&](const StaticType& a, const StaticType& b) {
            return accepts(a, b) && accepts(b, a);
        };
        return agree(wanted.element(), given.element()) && agree(wanted.item(), given.item());
    }
    if (wanted.enumeration != nullptr) return wanted.has_enum_of(given);
    return wanted.behavior.empty() || given.behavior.empty() || is_a(given.behavior, wanted.behavior) ||
           is_a(wanted.behavior, given.behavior);
}

std::optional<StaticType> Declarations::common_type(const StaticType& a, const StaticType& b) {
    if (a.is_number() && b.is_number()) return a.base == Type::Float ? a : b;
    if (a.base != b.base || is_collection(a.base)) return std::nullopt;
    if (a.base == Type::Symbol) return a.has_enum_of(b) ? a : StaticType{a.base};
    if (b.behavior.empty() || is_a(b.behavior, a.behavior)) return a;
    if (a.behavior.empty() || is_a(a.behavior, b.behavior)) return b;
    if (const model::Behavior* const first = behavior(a.behavior)) {
        for (const Text& kind : first->kinds) {
            if (is_a(b.behavior, kind.value)) return StaticType{a.base, kind.value};
        }
    }
    return StaticType{a.base};
}

const model::Behavior* Declarations::behavior(std::string_view name) {
    const auto [entry, added] = behaviors_.try_emplace(std::string(name));
    Fields& fields = entry->second;
    if (!added) return fields.behavior;
    if (name == own_.name.value) {
        fields.behavior = &own_;
    } else if (find_) {
        fields.behavior = find_(name);
    }
    if (fields.behavior == nullptr) return nullptr;
    for (const model::Variable& variable : fields.behavior->variables) {
        if (variable.role != Role::Global) fields.variables.emplace(variable.name.value, &variable);
    }
    return fields.behavior;
}

std::string Declarations::hint_for_behavior(std::string_view name) const {
    if (diagnostics_.full()) return {};
    NearestName nearest(name);
    const auto consider = [&](const std::optional<Text>& other) {
        if (other && other->value != name) nearest.consider(other->value);
    };
    consider(own_.name);
    consider(own_.members);
    consider(own_.leader);
    for (const Text& kind : own_.kinds) consider(kind);
    for (const model::Variable& variable : own_.variables) consider(variable.type.behavior);
    return nearest.hint();
}

const model::Variable* Declarations::field(std::string_view behavior, std::string_view name) const {
    const auto& variables = behaviors_.find(std::string(behavior))->second.variables;
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second;
}

std::uint32_t Declarations::remote(std::string_view behavior, const model::Variable& field,
                                   const Text& reader, std::uint32_t offset,
                                   runtime::Remote::OfResource part) {
    const auto [entry, added] = remotes_.emplace(std::pair(&field, part), program_.remotes.size());
    if (added) {
        runtime::Variable compiled = compile_variable(field);
        program_.remotes.push_back({std::string(behavior), field.name.value, field.initial, reader.at(offset),
                                    std::move(compiled.collection), std::move(compiled.enumeration)});
        program_.remotes.back().of_resource = part;
        add_symbols_of(field, reader, offset);
    }
    return entry->second;
}

std::uint32_t Declarations::ask_kind(std::string_view behavior, std::optional<Type> position,
                                     const Location& where) {
    std::vector<runtime::AskedKind>& asked = program_.kinds_asked;
    const auto index = static_cast<std::uint32_t>(std::ranges::find_if(asked,
                                                                       [&](const runtime::AskedKind& kind) {
                                                                           return kind.behavior == behavior &&
                                                                                  kind.position == position;
                                                                       }) -
                                                  asked.begin());
    if (index == asked.size()) asked.push_back({std::string(behavior), position, where});
    return index;
}

void Declarations::add_symbol(const std::string& text, const Text& source, std::uint32_t offset) {
    const auto [entry, added] = symbols_.try_emplace(Symbol(text).id, text);
    if (added) program_.symbols.push_back(text);
    if (entry->second == text) return;
    expr::report(
        source, offset,
        fmt::format("the symbols '{}' and '{}' have the same number; rename one", entry->second, text),
        diagnostics_);
}

}  // namespace formic::compiler
