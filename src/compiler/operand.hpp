#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "base/types.hpp"
#include "compiler/large_numbers.hpp"
#include "compiler/step_emitter.hpp"
#include "model/behavior.hpp"

namespace formic::compiler {

struct StaticType {
    Type base = Type::Float;
    std::string_view behavior{};  ///< The `guard` of `agent<guard>`.
    const Enumeration* enumeration = nullptr;
    const model::TypeName* collection = nullptr;  ///< Has the key and the item of a list or a map.

    static StaticType of(const model::TypeName& name) {
        return {name.type, name.behavior ? name.behavior->value : std::string_view(), name.enumeration.get(),
                is_collection(name.type) ? &name : nullptr};
    }

    [[nodiscard]] bool is_number() const { return base == Type::Float || base == Type::Int; }
    [[nodiscard]] bool is_vector() const { return base == Type::Vec2 || base == Type::Vec3; }
    [[nodiscard]] std::uint32_t words() const { return words_in(base); }

    // These are for a list or a map.
    [[nodiscard]] StaticType item() const { return of(collection->parts.back()); }
    /// An item of a list, or a key of a map.
    [[nodiscard]] StaticType element() const { return of(collection->parts.front()); }
    /// What stands between its brackets.
    [[nodiscard]] StaticType index() const { return base == Type::Map ? element() : StaticType{Type::Int}; }

    /// Whether both are the same enum, or neither is one.
    [[nodiscard]] bool has_enum_of(const StaticType& other) const {
        return enumeration == other.enumeration ||
               (enumeration != nullptr && other.enumeration != nullptr && *enumeration == *other.enumeration);
    }

    /// As a file has it, but for a capacity.
    [[nodiscard]] std::string spell() const {
        if (base == Type::List) return fmt::format("list<{}>", item().spell());
        if (base == Type::Map) return fmt::format("map<{}, {}>", element().spell(), item().spell());
        if (enumeration != nullptr) return enumeration->name;
        return behavior.empty() ? std::string(name_of(base)) : fmt::format("agent<{}>", behavior);
    }
    /// For messages: "an int", "a vec2".
    [[nodiscard]] std::string describe() const {
        if (enumeration != nullptr) return fmt::format("a value of the enum '{}'", enumeration->name);
        return fmt::format("{} {}", base == Type::Int || base == Type::Agent ? "an" : "a", spell());
    }
};

/// Where a list or a map is. The words of its `Operand` are the agent that has it, if that is another.
struct StoredValue {
    runtime::CollectionPlace place;
    std::string name;       ///< As written.
    std::string read_only;  ///< Why code cannot change it, if that is so.
};

/// A symbol as it stands in the code.
struct SymbolLiteral {
    std::string text;
    const Text* source = nullptr;
    std::uint32_t offset = 0;
};

/// What is known, beyond its 24 bits, of a float that is made of ints and `/`.
struct Fraction {
    Word whole;  ///< The int that it is truncated to.
    /// An int with the sign of what `whole` leaves out. There is none once the value has been rounded.
    std::optional<Word> rest{};
};

/// A compiled expression.
struct Operand {
    StaticType type;
    Words words{};
    std::optional<std::int64_t> literal{};  ///< The value of an int that is made of literals alone.
    std::optional<Fraction> fraction{};
    LargeNumber* large = nullptr;          ///< The one that this int is, as written.
    std::vector<SymbolLiteral> symbols{};  ///< If there are any, this symbol is one of them.
    std::shared_ptr<const StoredValue> stored{};

    [[nodiscard]] std::span<const Word> used_words() const { return {words.data(), type.words()}; }
    /// For a list or a map.
    [[nodiscard]] PlacedCollection placed() const { return {stored->place, {words[0], words[1]}}; }
};

/// The literals that a symbol can be if it is either of these.
inline std::vector<SymbolLiteral> symbols_of_either(const Operand& a, const Operand& b) {
    constexpr std::size_t most = 256;
    if (a.symbols.empty() || b.symbols.empty()) return {};
    std::vector<SymbolLiteral> all = a.symbols;
    for (const SymbolLiteral& literal : b.symbols) {
        if (std::ranges::find(all, literal.text, &SymbolLiteral::text) == all.end()) all.push_back(literal);
    }
    if (all.size() > most) all.clear();
    return all;
}

/// Empty once an error has been reported. Whatever uses it stays silent.
using Checked = std::optional<Operand>;

}  // namespace formic::compiler
