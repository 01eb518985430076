#include "runtime/world/host_functions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace formic::runtime {
namespace {

/// The types of a function. The capacity of a list is not among them, nor the value of a task, which is
/// checked when it comes.
struct FunctionTypes {
    explicit FunctionTypes(const HostDeclaration& declared)
        : arguments(declared.arguments), result(declared.task ? std::nullopt : declared.result) {
        if (declared.result_shape) item = declared.result_shape->item;
    }
    explicit FunctionTypes(const detail::HostFunction& bound)
        : arguments(bound.arguments), result(bound.task_bytes ? std::nullopt : bound.result) {
        if (result == Type::List) item = bound.result_item;
    }
    friend bool operator==(const FunctionTypes&, const FunctionTypes&) = default;

    [[nodiscard]] std::string spell() const {
        std::string list;
        for (const Type type : arguments)
            list += fmt::format("{}{}", list.empty() ? "" : ", ", name_of(type));
        if (item) return fmt::format("takes ({}) and returns list<{}>", list, name_of(*item));
        return fmt::format("takes ({}) and returns {}", list, result ? name_of(*result) : "nothing");
    }

    std::vector<Type> arguments;
    std::optional<Type> result;
    std::optional<Type> item;
};

Status check_fit(const HostDeclaration& declared, const detail::HostFunction& bound) {
    if (bound.task_bytes.has_value() != declared.task) {
        return error_at(declared.where,
                        fmt::format(fmt::runtime(declared.task ? "'{}' is a task; bind it with bind_task"
                                                               : "'{}' is not a task"),
                                    declared.name));
    }
    if (FunctionTypes(bound) == FunctionTypes(declared)) return {};
    return error_at(declared.where,
                    fmt::format("'{}' {}, but the function bound to it {}", declared.name,
                                FunctionTypes(declared).spell(), FunctionTypes(bound).spell()));
}

bool are_alike(const HostDeclaration& a, const HostDeclaration& b) {
    return a.name == b.name && a.task == b.task && FunctionTypes(a) == FunctionTypes(b);
}

const Binding* find_binding(const GivenFunctions::ByName& bindings, std::string_view name) {
    const auto found = bindings.find(name);
    return found != bindings.end() ? &found->second : nullptr;
}

}  // namespace

HostFunctions::HostFunctions(const ProgramData& program, GivenFunctions& given)
    : program_(program), given_(given), bindings_(program.host.size()) {
    for (const HostDeclaration& function : program_.host) unbound_ += function.called ? 1 : 0;
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
        for (const GivenFunctions::ByName* const bindings : {&given_.by_name, &given_.retyped}) {
            const Binding* const found = find_binding(*bindings, program_.host[i].name);
            if (found != nullptr && check_fit(program_.host[i], found->function)) install(i, *found);
        }
    }
}

std::size_t HostFunctions::index_of(std::string_view name) const {
    return static_cast<std::size_t>(std::ranges::find(program_.host, name, &HostDeclaration::name) -
                                    program_.host.begin());
}

const Binding* HostFunctions::given(std::string_view name) const {
    if (const std::size_t index = index_of(name); index < bindings_.size() && is_bound(index))
        return &bindings_[index];
    const Binding* const newer = find_binding(given_.retyped, name);
    return newer != nullptr ? newer : find_binding(given_.by_name, name);
}

void HostFunctions::prepare_for(const ProgramData& later) {
    for (const HostDeclaration& function : later.host) {
        std::erase_if(given_.expected,
                      [&](const HostDeclaration& other) { return other.name == function.name; });
        given_.expected.push_back(function);
    }
}

std::vector<const HostDeclaration*> HostFunctions::declarations(std::string_view name) const {
    std::vector<const HostDeclaration*> found;
    if (const std::size_t index = index_of(name); index < bindings_.size())
        found.push_back(&program_.host[index]);
    const auto expected = std::ranges::find(given_.expected, name, &HostDeclaration::name);
    // The runs of a task go on across a reload, and a handler of other types could not even halt them.
    if (expected != given_.expected.end() &&
        (found.empty() || (!found[0]->task && !are_alike(*found[0], *expected))))
        found.push_back(&*expected);
    return found;
}

Error HostFunctions::unknown(std::string_view name) const {
    NearestName nearest(name);
    for (const HostDeclaration& function : program_.host) nearest.consider(function.name);
    for (const HostDeclaration& function : given_.expected) nearest.consider(function.name);
    const std::string hint = nearest.hint();
    return error_at(program_.where,
                    fmt::format("'{}' declares no host function '{}'{}", program_.name, name,
                                hint.empty() ? "; if a later version does, call prepare_for first" : hint));
}

Status HostFunctions::bind(std::string_view name, const Binding& binding, bool has_agents) {
    const std::vector<const HostDeclaration*> declared = declarations(name);
    if (declared.empty()) return unknown(name);
    const std::size_t index = index_of(name);
    if (index == bindings_.size() || !check_fit(*declared.front(), binding.function)) {
        if (Status fits = check_fit(*declared.back(), binding.function); !fits) return fits;
        keep_for_later(name, binding);
        return {};
    }
    if (declared.front()->task && is_bound(index) && has_agents)
        return error_at(declared.front()->where,
                        fmt::format("the task '{}' cannot be bound again while there are agents", name));
    install(index, binding);
    given_.by_name[std::string(name)] = binding;
    given_.retyped.erase(std::string(name));
    return {};
}

void HostFunctions::keep_for_later(std::string_view name, const Binding& binding) {
    const std::string key(name);
    given_.by_name.erase(key);
    given_.retyped.erase(key);
    const std::size_t index = index_of(name);
    const bool is_in_use = index < bindings_.size() && is_bound(index);
    if (is_in_use) given_.by_name[key] = bindings_[index];
    (is_in_use ? given_.retyped : given_.by_name)[key] = binding;
}

void HostFunctions::install(std::size_t function, const Binding& binding) {
    if (program_.host[function].called && !is_bound(function)) --unbound_;
    bindings_[function] = binding;
    thread_safe_ = std::ranges::count(bindings_, Threading::CallingThread, &Binding::threading) == 0;
}

Status HostFunctions::check_bound() const {
    if (fully_bound()) return {};
    Diagnostics diagnostics;
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
        const HostDeclaration& declared = program_.host[i];
        if (!declared.called || is_bound(i)) continue;
        if (const Binding* const unfit = given(declared.name)) {
            diagnostics.add(check_fit(declared, unfit->function).error());
        } else {
            diagnostics.error(declared.where,
                              fmt::format("the host function '{}' is not bound", declared.name));
        }
    }
    return diagnostics.to_error();
}

}  // namespace formic::runtime
