#include "runtime/world/host_functions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace formic::runtime {
namespace {

std::string signature(std::span<const Type> arguments, std::optional<Type> result) {
    std::string list;
    for (const Type type : arguments) list += fmt::format("{}{}", list.empty() ? "" : ", ", name_of(type));
    return fmt::format("takes ({}) and returns {}", list, result ? name_of(*result) : "nothing");
}

}  // namespace

HostFunctions::HostFunctions(const ProgramData& program, BindingsByName& given)
    : program_(program), given_(given), bindings_(program.host.size()) {
    for (const HostDeclaration& function : program_.host) unbound_ += function.called ? 1 : 0;
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
        const auto found = given_.find(program_.host[i].name);
        if (found != given_.end() && check_fit(i, found->second.function)) install(i, found->second);
    }
}

const Binding* HostFunctions::given(std::string_view name) const {
    const auto found = given_.find(name);
    return found != given_.end() ? &found->second : nullptr;
}

Status HostFunctions::bind(std::string_view name, const Binding& binding, bool has_agents) {
    const auto found = std::ranges::find(program_.host, name, &HostDeclaration::name);
    if (found == program_.host.end()) {
        given_[std::string(name)] = binding;  // For a later version.
        NearestName nearest(name);
        for (const HostDeclaration& host : program_.host) nearest.consider(host.name);
        return error_at(program_.where, fmt::format("'{}' declares no host function '{}'{}", program_.name,
                                                    name, nearest.hint()));
    }
    const auto index = static_cast<std::size_t>(found - program_.host.begin());
    if (Status fits = check_fit(index, binding.function); !fits) return fits;
    if (found->task && is_bound(index) && has_agents)
        return error_at(found->where,
                        fmt::format("the task '{}' cannot be bound again while there are agents", name));
    install(index, binding);
    given_[std::string(name)] = binding;
    return {};
}

Status HostFunctions::check_fit(std::size_t function, const detail::HostFunction& bound) const {
    const HostDeclaration& declared = program_.host[function];
    if (bound.task_bytes.has_value() != declared.task) {
        return error_at(declared.where,
                        fmt::format(fmt::runtime(declared.task ? "'{}' is a task; bind it with bind_task"
                                                               : "'{}' is not a task"),
                                    declared.name));
    }
    if (bound.arguments == declared.arguments && bound.result == declared.result) return {};
    return error_at(declared.where, fmt::format("'{}' {}, but the function bound to it {}", declared.name,
                                                signature(declared.arguments, declared.result),
                                                signature(bound.arguments, bound.result)));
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
            diagnostics.add(check_fit(i, unfit->function).error());
        } else {
            diagnostics.error(declared.where,
                              fmt::format("the host function '{}' is not bound", declared.name));
        }
    }
    return diagnostics.to_error();
}

}  // namespace formic::runtime
