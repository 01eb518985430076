#include "compiler/declarations.hpp"

#include <algorithm>
#include <array>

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

std::optional<std::string> objection_to_signature(const model::HostFunction& function) {
    const std::string& name = function.name.value;
    const bool query = function.kind == model::HostFunction::Kind::Query;
    if (query && !function.result) return fmt::format("the query '{}' needs 'returns'", name);
    if (!query && function.result)
        return fmt::format("the {} '{}' cannot return a value; make it a query",
                           function.kind == model::HostFunction::Kind::Task ? "task" : "action", name);
    if (function.arguments.size() > max_host_arguments) {
        return fmt::format("'{}' has more than {} arguments", name, max_host_arguments);
    }
    return std::nullopt;
}

}  // namespace

std::string_view describe(Role role) {
    constexpr auto descriptions =
        std::to_array<std::string_view>({"a param", "an input", "a var", "a global", "hidden"});
    return descriptions[static_cast<std::size_t>(role)];
}

runtime::Variable compile_variable(const model::Variable& variable) {
    return {.name = variable.name.value,
            .role = variable.role,
            .initial = variable.initial,
            .behavior = std::string(StaticType::of(variable.type).behavior),
            .min = variable.min,
            .max = variable.max,
            .where = variable.name.where};
}

Declarations::Declarations(const model::Behavior& behavior, const FindBehavior& find,
                           runtime::ProgramData& program, Diagnostics& diagnostics)
    : own_(behavior), find_(find), program_(program), diagnostics_(diagnostics) {
    for (const model::Variable& variable : behavior.variables) declare(variable);
    for (const model::HostFunction& function : behavior.host) declare(function);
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
    if (auto objection = objection_to_default(variable))
        diagnostics_.error(variable.name.where, std::move(*objection));
    add_symbol(variable.symbol, variable.name, 0);
}

void Declarations::declare(const model::Variable& variable) {
    check_name(variable.name);
    check_default(variable);
    variables_.emplace(variable.name.value, program_.variables.size());
    program_.variables.push_back(compile_variable(variable));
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
    }
    if (function.result) {
        declaration.result = function.result->type;
        declaration.result_behavior = StaticType::of(*function.result).behavior;
    }
    program_.host.push_back(std::move(declaration));
}

void Declarations::add_earlier_names() {
    ByName<std::string_view> heirs;
    for (std::size_t i = 0; i < own_.variables.size(); ++i) {
        for (const Text& earlier : own_.variables[i].renamed_from) {
            const std::string& name = earlier.value;
            const auto [heir, is_first] = heirs.emplace(name, own_.variables[i].name.value);
            if (!expr::is_identifier(name)) {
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

const DeclaredCalculation* Declarations::calculation(std::string_view name) const {
    const auto found = calculations_.find(name);
    return found == calculations_.end() ? nullptr : &found->second;
}

std::optional<std::string> Declarations::objection_to(std::string_view name) const {
    if (!expr::is_identifier(name)) {
        return fmt::format("'{}' cannot be a name; use letters, digits and '_', and start with no digit",
                           name);
    }
    if (expr::is_keyword(name) || std::count(reserved_names.begin(), reserved_names.end(), name) > 0) {
        return fmt::format("'{}' is a word of the language; choose another name", name);
    }
    if (const auto index = variable(name)) {
        return fmt::format("'{}' is already declared as {}", name, describe(own_.variables[*index].role));
    }
    if (function(name)) return fmt::format("'{}' is already declared as a host function", name);
    if (calculation(name) != nullptr)
        return fmt::format("'{}' is already declared as a fuzzy system or a network", name);
    return std::nullopt;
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

const model::Variable* Declarations::field(std::string_view behavior, std::string_view name) const {
    const auto& variables = behaviors_.find(std::string(behavior))->second.variables;
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second;
}

std::uint32_t Declarations::remote(std::string_view behavior, const model::Variable& field,
                                   const Text& reader, std::uint32_t offset) {
    const auto [entry, added] = remotes_.emplace(&field, program_.remotes.size());
    if (added) {
        program_.remotes.push_back(
            {std::string(behavior), field.name.value, field.initial, reader.at(offset)});
        add_symbol(field.symbol, reader, offset);
    }
    return entry->second;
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
