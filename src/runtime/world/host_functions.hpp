#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/interpret/environment.hpp"

namespace formic::runtime {

/// All that the host has bound for a population, also what only another version of its behaviour declares.
struct GivenFunctions {
    using ByName = std::map<std::string, Binding, std::less<>>;

    ByName by_name;
    /// Newer ones, that were bound while the running version had other types for their names.
    ByName retyped;
    /// Of the versions that the host has prepared for, the latest declaration of each name.
    std::vector<HostDeclaration> expected;
};

/// The host's functions for one version of a behaviour, in the order in which that declares them.
class HostFunctions {
public:
    /// It takes those of `given` that fit, and adds to `given` whatever is bound later.
    HostFunctions(const ProgramData& program, GivenFunctions& given);

    void prepare_for(const ProgramData& later);
    /// What `bind` takes under a name: this version's function, then an expected one of other types.
    [[nodiscard]] std::vector<const HostDeclaration*> declarations(std::string_view name) const;
    /// If it fails, nothing has changed. A task that is running cannot change its code, so one that is bound
    /// stays while `has_agents`.
    Status bind(std::string_view name, const Binding& binding, bool has_agents);
    /// Fails if the code calls a function that is not bound.
    [[nodiscard]] Status check_bound() const;
    [[nodiscard]] bool fully_bound() const { return unbound_ == 0; }
    /// Whether the function has been bound, as it is declared.
    [[nodiscard]] bool is_bound(std::size_t function) const {
        return bindings_[function].function.call != nullptr;
    }
    [[nodiscard]] bool thread_safe() const { return thread_safe_; }
    [[nodiscard]] std::span<const Binding> all() const { return bindings_; }
    /// Null if the host has given no function of that name, whether or not it is declared.
    [[nodiscard]] const Binding* given(std::string_view name) const;

private:
    [[nodiscard]] std::size_t index_of(std::string_view name) const;
    [[nodiscard]] Error unknown(std::string_view name) const;
    void keep_for_later(std::string_view name, const Binding& binding);
    void install(std::size_t function, const Binding& binding);

    const ProgramData& program_;
    GivenFunctions& given_;
    std::vector<Binding> bindings_;
    std::size_t unbound_ = 0;
    bool thread_safe_ = true;
};

}  // namespace formic::runtime
