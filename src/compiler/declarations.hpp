#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "compiler/find_behavior.hpp"
#include "compiler/operand.hpp"
#include "compiler/variables.hpp"
#include "model/behavior.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

inline constexpr std::size_t max_variables = 10'000;
inline constexpr std::size_t max_host_arguments = 16;
// A line can ask for megabytes of either.
inline constexpr std::size_t max_fuzzy_systems = 256;
inline constexpr std::size_t max_networks = 64;

/// Whether there are no more than `most`. The error is at the first that is too many.
template <class Items, class Name>
bool check_count(const Items& items, Name name, std::size_t most, std::string_view things,
                 Diagnostics& diagnostics) {
    if (items.size() <= most) return true;
    diagnostics.error((items[most].*name).where,
                      fmt::format("a behaviour can declare at most {} {}", most, things));
    return false;
}

/// A fuzzy system or a network, as a function that code can call.
struct DeclaredCalculation {
    struct Result {
        std::string name;  ///< Empty if it is the only one, and has none.
        Type type = Type::Float;
        std::optional<float> instead_of_nan{};
    };

    /// Into `ProgramData::calculations`. Empty if it has an error, which has been reported.
    std::optional<std::uint32_t> index;
    std::size_t inputs = 0;
    std::vector<std::string> input_names;  ///< Of a fuzzy system.
    std::vector<Result> results;
    /// What it remembers for each agent, in hidden variables. They follow the inputs, and the results.
    std::vector<std::uint32_t> memories;
};

DeclaredCalculation declare_calculation(const model::Fuzzy& declared, runtime::ProgramData& program,
                                        Diagnostics& diagnostics);
DeclaredCalculation declare_calculation(const model::Network& declared, runtime::ProgramData& program,
                                        Diagnostics& diagnostics);

/// The names that a behaviour declares, and those that it reads from others.
class Declarations {
public:
    /// Checks the declarations and adds them to `program`, at the indexes that they have in `behavior`.
    Declarations(const model::Behavior& behavior, const FindBehavior& find, runtime::ProgramData& program,
                 Diagnostics& diagnostics);

    [[nodiscard]] std::optional<std::uint32_t> variable(std::string_view name) const;
    [[nodiscard]] std::optional<std::uint32_t> function(std::string_view name) const;
    /// An entry of `functions`, or null.
    [[nodiscard]] const model::Function* own_function(std::string_view name) const;
    /// Whether a call of this name means something that the behaviour declares.
    [[nodiscard]] bool is_callable(std::string_view name) const {
        return function(name) || own_function(name) != nullptr || calculation(name) != nullptr;
    }
    /// A fuzzy system or a network, or null.
    [[nodiscard]] const DeclaredCalculation* calculation(std::string_view name) const;
    /// Why nothing new can have this name, if that is so.
    [[nodiscard]] std::optional<std::string> objection_to(std::string_view name) const;

    /// Reports a type that cannot be and a default that does not suit it, and remembers the symbols of that.
    void check_default(const model::Variable& variable);

    /// Whether agents of the first are also of the kind.
    bool is_a(std::string_view behavior, std::string_view kind);
    /// Whether a value of type `given` may be assigned or passed to a `wanted`.
    bool accepts(const StaticType& wanted, const StaticType& given);
    /// The type that both can become, if there is one.
    std::optional<StaticType> common_type(const StaticType& a, const StaticType& b);

    /// The behaviour that `agent<name>` means, or null.
    const model::Behavior* behavior(std::string_view name);
    /// For one that was not found: the nearest of those that this one is, or that its declarations name.
    [[nodiscard]] std::string hint_for_behavior(std::string_view name) const;
    /// A param, input or var of a behaviour that `behavior` found, or null.
    [[nodiscard]] const model::Variable* field(std::string_view behavior, std::string_view name) const;
    /// The index in `ProgramData::remotes`. `reader` and `offset` tell where the field is read.
    std::uint32_t remote(std::string_view behavior, const model::Variable& field, const Text& reader,
                         std::uint32_t offset, runtime::Remote::OfResource part = {});

    /// The index in `ProgramData::kinds_asked`.
    std::uint32_t ask_kind(std::string_view behavior, std::optional<Type> position, const Location& where);

    /// Remembers the text of a symbol that is at `offset` in `source`.
    void add_symbol(const std::string& text, const Text& source, std::uint32_t offset);

private:
    template <class T>
    using ByName = std::unordered_map<std::string_view, T>;

    struct Fields {
        const model::Behavior* behavior = nullptr;
        ByName<const model::Variable*> variables;
    };

    void declare(const model::Variable& variable);
    void declare(const model::HostFunction& function);
    void declare(const model::Function& function);
    void declare(const model::Enum& declared);
    void check_name(const Text& name);
    void add_holder_counts();
    void add_earlier_names();
    void add_symbols_of(const model::Variable& variable, const Text& source, std::uint32_t offset);

    const model::Behavior& own_;
    const FindBehavior& find_;
    runtime::ProgramData& program_;
    Diagnostics& diagnostics_;
    ByName<std::uint32_t> variables_;
    ByName<std::uint32_t> functions_;
    ByName<const model::Function*> own_functions_;
    ByName<DeclaredCalculation> calculations_;
    std::unordered_map<std::string, Fields> behaviors_;  // A name in code is gone once that is compiled.
    std::map<std::pair<const model::Variable*, runtime::Remote::OfResource>, std::uint32_t> remotes_;
    std::unordered_map<std::uint32_t, std::string> symbols_{{Symbol().id, ""}};
    std::size_t collection_bytes_ = 0;
};

/// "a param", "an input" and so on.
std::string_view describe(Role role);
/// Why code cannot change a variable that is no var.
std::string only_host_writes(const model::Variable& variable);
/// Why not even a name that may hide others can be this, if that is so.
std::optional<std::string> objection_to_word(std::string_view name);

}  // namespace formic::compiler
