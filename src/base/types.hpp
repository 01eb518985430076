// Facts about the types of the language.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <formic/value.hpp>

namespace formic {

/// In the order of `Type`.
inline constexpr std::array<std::string_view, 7> type_names{"float", "int",   "bool",  "vec2",
                                                            "vec3",  "agent", "symbol"};

constexpr std::string_view name_of(Type type) {
    return type_names[static_cast<std::size_t>(type)];
}

/// Code works on 32-bit words: one for each part of a vector, and an agent's row and generation.
constexpr std::uint32_t words_in(Type type) {
    if (type == Type::Vec3) return 3;
    return type == Type::Vec2 || type == Type::Agent ? 2 : 1;
}

/// The size of the C++ value.
constexpr std::uint32_t bytes_in(Type type) {
    return type == Type::Bool ? 1 : 4 * words_in(type);
}

/// The value whose C++ bytes are here. Any byte but 0 is a true bool.
inline Value value_at(const void* bytes, Type type) {
    Value::Bits bits{};
    std::memcpy(bits.data(), bytes, bytes_in(type));
    return type == Type::Bool ? Value(bits[0] != 0) : Value(type, bits);
}

constexpr bool holds_floats(Type type) {
    return type == Type::Float || type == Type::Vec2 || type == Type::Vec3;
}

/// The value as a `type`, if it is one or is an int where a float is wanted.
inline std::optional<Value> convert(const Value& value, Type type) {
    if (value.type() == type) return value;
    const auto whole = value.as<std::int32_t>();
    if (whole && type == Type::Float) return Value(static_cast<float>(*whole));
    return std::nullopt;
}

/// Which part of a behaviour declares a name. Saves store these numbers, and those of `TreeKind`.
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

enum class TreeKind : std::uint8_t {
    // With a list of children.
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Parallel,
    Random,
    Best,
    RoundRobin,
    // With one child, which `Succeed` and `Fail` may lack.
    Invert,
    Repeat,
    Retry,
    Timeout,
    Cooldown,
    Succeed,
    Fail,
    // Leaves.
    Check,
    Do,
    Wait,
    Task,
    Machine,
    /// The compiler gets it with the subtree's body as its one child, and with an argument for every
    /// param.
    /// An argument's value is empty if the param keeps its default.
    Subtree,
};

/// Whether it has a list of children, of which only one is ever running.
constexpr bool chooses_child(TreeKind kind) {
    return kind <= TreeKind::Best && kind != TreeKind::Parallel;
}

}  // namespace formic
