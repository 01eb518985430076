#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "runtime/agents/variables.hpp"

namespace formic::runtime {

/// The values that a world's behaviours share. Each population keeps a copy of those that it declares.
class Globals {
public:
    struct Global {
        const Variable* declaration;  ///< The first.
        Value value;
        std::vector<std::pair<Variables*, std::uint32_t>> copies;
        bool is_set = false;
    };

    /// Reports the globals that the program declares otherwise than an earlier one did.
    void check(const ProgramData& program, Diagnostics& diagnostics) const;
    /// The part of `add` that touches no population.
    void declare(const ProgramData& program);
    void add(const ProgramData& program, Variables& variables);

    [[nodiscard]] Result<Value> get(std::string_view name) const;
    Status set(std::string_view name, const Value& value);
    /// Of a global, or an error that names the nearest.
    [[nodiscard]] Result<const Variable&> declaration(std::string_view name) const;
    // For one that is declared as a list or a map, with contents of its types.
    [[nodiscard]] Collection collection(std::string_view name) const;
    Status set(std::string_view name, const Collection& contents);
    /// Whether `set` has given it a value, which a new default then does not replace. It must be declared.
    [[nodiscard]] bool is_set(std::string_view name) const { return globals_.find(name)->second.is_set; }
    /// The populations copy their own.
    void copy(SnapshotStream& stream) {
        for (auto& [name, global] : globals_) stream(global.value, global.is_set);
    }

private:
    [[nodiscard]] Error unknown(std::string_view name) const;

    std::map<std::string, Global, std::less<>> globals_;
};

}  // namespace formic::runtime
