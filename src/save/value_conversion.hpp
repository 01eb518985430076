#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "program/program_data.hpp"
#include "save/packed_collections.hpp"

namespace formic::runtime {

constexpr bool is_number(Type type) {
    return type == Type::Int || type == Type::Float;
}

/// Whether a patch takes values of the one type to the other.
constexpr bool converts(Type earlier, Type now) {
    return earlier == now || (is_number(earlier) && is_number(now));
}
/// The same for whole variables. Lists and maps go by their keys and items.
[[nodiscard]] bool converts(const VariableMemory& earlier, const Variable& now);

/// Whether a value and what `convert_number` made of it are the same number.
[[nodiscard]] bool is_exact(const Value& earlier, const Value& now);

/// Takes the values of an earlier variable to the present one, and notes what is lost on the way.
class ValueConverter {
public:
    /// Without `checks_enums`, a symbol stays whether or not the variable's enum has it.
    ValueConverter(const Variable& variable, bool checks_enums);

    /// Whether values of the earlier variable stay as they are, bit for bit.
    [[nodiscard]] bool keeps(const VariableMemory& earlier) const;
    /// Empty for a symbol that the enum lacks.
    [[nodiscard]] std::optional<Value> convert(const Value& value);
    void convert(const PackedCollection& from, const Collection& to);
    /// Notes a loss that the caller has found. Of several, the report has the last.
    void lose(std::string why);

    /// Ends the conversion of a value that stands for so many agents.
    void count(std::size_t agents);
    [[nodiscard]] std::size_t losers() const { return losers_; }
    /// Empty if nothing was lost. `symbols` has the texts of the earlier world's.
    [[nodiscard]] std::string losses(std::span<const std::string> symbols) const;

private:
    /// The symbols of an enum, sorted; or none, which allows all.
    using Allowed = std::vector<Symbol>;

    [[nodiscard]] bool allows(const Allowed& allowed, const Value& value);

    Type type_;  ///< For a list or a map, of its items.
    Allowed keys_;
    Allowed items_;
    bool has_fresh_loss_ = false;
    std::size_t losers_ = 0;
    bool has_rounded_ = false;
    std::optional<std::uint32_t> exceeded_capacity_;
    std::vector<Symbol> lacking_;  ///< The first few.
    std::string other_loss_;
};

}  // namespace formic::runtime
