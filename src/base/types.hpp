// Facts about the types of the language.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/value.hpp>

#include "base/id_table.hpp"
#include "base/maths.hpp"

namespace formic {

struct TypeInfo {
    Type kind;
    std::string_view name;
    std::uint32_t words;  ///< Code works on 32-bit words.
    std::uint32_t bytes;  ///< Of the C++ value.
    bool floats;
};

/// Saves store the numbers of `Type`, so a new one takes the next.
inline constexpr auto value_types = std::to_array<TypeInfo>({
    {Type::Float, "float", 1, sizeof(float), true},
    {Type::Int, "int", 1, sizeof(std::int32_t), false},
    {Type::Bool, "bool", 1, sizeof(bool), false},
    {Type::Vec2, "vec2", 2, sizeof(Vec2), true},
    {Type::Vec3, "vec3", 3, sizeof(Vec3), true},
    {Type::Agent, "agent", 2, sizeof(Agent), false},
    {Type::Symbol, "symbol", 1, sizeof(Symbol), false},
    {Type::Moment, "moment", 2, sizeof(Moment), false},
    {Type::List, "list", 0, 0, false},
    {Type::Map, "map", 0, 0, false},
});
static_assert(is_in_order_of_ids(value_types));

constexpr bool is_collection(Type type) {
    return type == Type::List || type == Type::Map;
}

/// Of the types that a `Value` can hold, by their numbers.
inline constexpr auto type_names = [] {
    std::array<std::string_view, static_cast<std::size_t>(Type::List)> names;
    for (std::size_t id = 0; id < names.size(); ++id) names[id] = value_types[id].name;
    return names;
}();

constexpr const TypeInfo& info_of(Type type) {
    return value_types[static_cast<std::size_t>(type)];
}

constexpr std::string_view name_of(Type type) {
    return info_of(type).name;
}

constexpr std::uint32_t words_in(Type type) {
    return info_of(type).words;
}

constexpr std::uint32_t bytes_in(Type type) {
    return info_of(type).bytes;
}

/// The value whose C++ bytes are here. Any byte but 0 is a true bool.
inline Value value_at(const void* bytes, Type type) {
    Value::Bits bits{};
    std::memcpy(bits.data(), bytes, bytes_in(type));
    return type == Type::Bool ? Value(bits[0] != 0) : Value(type, bits);
}

constexpr bool holds_floats(Type type) {
    return info_of(type).floats;
}

/// The value as a `type`, if it is one or is an int where a float is wanted.
inline std::optional<Value> convert(const Value& value, Type type) {
    if (value.type() == type) return value;
    const auto whole = value.as<std::int32_t>();
    if (whole && type == Type::Float) return Value(static_cast<float>(*whole));
    return std::nullopt;
}

/// An int as a float, or a float as an int, as the language converts them. Any other value is left as it is.
inline Value convert_number(const Value& value, Type type) {
    const auto real = value.as<float>();
    if (real && type == Type::Int) return Value(maths::to_int(*real));
    return convert(value, type).value_or(value);
}

/// A closed set of symbols. The first is its zero.
struct Enumeration {
    std::string name;
    std::vector<std::string> values;

    [[nodiscard]] bool has(Symbol symbol) const {
        return std::any_of(values.begin(), values.end(),
                           [&](const std::string& value) { return Symbol(value) == symbol; });
    }
    /// Whether it has all the values of the other.
    [[nodiscard]] bool covers(const Enumeration& other) const {
        return values == other.values ||
               std::all_of(other.values.begin(), other.values.end(), [&](const std::string& value) {
                   return std::find(values.begin(), values.end(), value) != values.end();
               });
    }
    friend bool operator==(const Enumeration&, const Enumeration&) = default;
};
/// Null for a type that is no enum.
using SharedEnumeration = std::shared_ptr<const Enumeration>;
inline constexpr std::size_t max_enum_values = 1024;

/// Which part of a behaviour declares a name. Saves store these numbers.
enum class Role : std::uint8_t {
    Param,
    Input,
    Var,
    Global,
    Hidden,  ///< Per-agent memory that the compiler adds. No code or host can name it.
};

enum class History : std::uint8_t { None, Shallow, Deep };
/// What `final` says of a state.
enum class Ending : std::uint8_t { None, Success, Failure };

}  // namespace formic
