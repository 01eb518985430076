// The values that a behaviour works with.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

namespace formic {

struct Vec2 {
    float x = 0;
    float y = 0;
    friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;
    friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// A handle to an agent. The default is `none`. Once its agent is despawned a handle is stale for good.
struct Agent {
    std::uint32_t row = 0;         ///< The agent's index in every column of its population.
    std::uint32_t generation = 0;  ///< Opaque: tells apart the populations, and the agents that had this row.
    friend auto operator<=>(const Agent&, const Agent&) = default;
};

/// A state of one population's behaviour. The default is no state.
struct StateId {
    std::uint32_t id = 0;  ///< Opaque.
    friend auto operator<=>(const StateId&, const StateId&) = default;
};

/// An event that one population's behaviour declares. The default is no event.
struct EventId {
    std::uint32_t id = 0;  ///< Opaque.
    friend auto operator<=>(const EventId&, const EventId&) = default;
};

/// A word such as 'angry', reduced to a number that is the same in every world and on every run.
struct Symbol {
    std::uint32_t id = 0;  ///< 0 is the empty symbol.

    constexpr Symbol() = default;
    constexpr explicit Symbol(std::string_view text) {
        if (text.empty()) return;
        id = 2166136261U;  // FNV-1a
        for (const char c : text) id = (id ^ static_cast<unsigned char>(c)) * 16777619U;
    }
    friend auto operator<=>(const Symbol&, const Symbol&) = default;
};

/// An exact time of a world, as `now` gives it in a behaviour. The default is `never`, which is before all
/// others.
struct Moment {
    std::uint32_t low = 0;  ///< Opaque, as is `high`.
    std::uint32_t high = 0;

    /// The moment at this `World::time()`. One that is negative or NaN gives `never`.
    static Moment at(double seconds);
    /// As `World::time()` was then. Minus infinity for `never`.
    [[nodiscard]] double seconds() const;
    friend bool operator==(const Moment&, const Moment&) = default;
};

/// The type of an enum is `Symbol`. No `Value` holds the items of a `List` or a `Map`.
enum class Type : std::uint8_t {
    Float = 0,
    Int = 1,
    Bool = 2,
    Vec2 = 3,
    Vec3 = 4,
    Agent = 5,
    Symbol = 6,
    Moment = 7,
    List = 8,
    Map = 9,
};

/// What adding to a full list or map does.
enum class WhenFull : std::uint8_t { Fault = 0, DropOldest = 1, DropLeast = 2, Ignore = 3 };

/// The behaviour type that the C++ type `T` stands for.
template <class T>
constexpr Type type_of() {
    if constexpr (std::is_same_v<T, float>) {
        return Type::Float;
    } else if constexpr (std::is_same_v<T, std::int32_t>) {
        return Type::Int;
    } else if constexpr (std::is_same_v<T, bool>) {
        return Type::Bool;
    } else if constexpr (std::is_same_v<T, Vec2>) {
        return Type::Vec2;
    } else if constexpr (std::is_same_v<T, Vec3>) {
        return Type::Vec3;
    } else if constexpr (std::is_same_v<T, Agent>) {
        return Type::Agent;
    } else if constexpr (std::is_same_v<T, Moment>) {
        return Type::Moment;
    } else {
        static_assert(std::is_same_v<T, Symbol>, "use float, int, bool, Vec2, Vec3, Agent, Symbol or Moment");
        return Type::Symbol;
    }
}

/// A value of any type, for the calls that go by name. An int is accepted where a float is wanted.
class Value {
public:
    /// The bytes of the C++ value, padded with zeros. A later release may have more of them.
    using Bits = std::array<std::uint32_t, 3>;

    Value() = default;
    Value(Type type, Bits bits) : type_(type), bits_(bits) {}
    Value(double value);  ///< The nearest float.
    Value(float value) { store(value); }
    Value(std::int32_t value) { store(value); }
    Value(bool value) { store(value); }
    Value(Vec2 value) { store(value); }
    Value(Vec3 value) { store(value); }
    Value(Agent value) { store(value); }
    Value(Symbol value) { store(value); }
    Value(Moment value) { store(value); }
    Value(const char*) = delete;  // It would become `true`: write Symbol("text").

    [[nodiscard]] Type type() const { return type_; }
    [[nodiscard]] const Bits& bits() const { return bits_; }

    /// The value, if it is a `T`.
    template <class T>
    [[nodiscard]] std::optional<T> as() const {
        if (type_ != type_of<T>()) return std::nullopt;
        T value;
        std::memcpy(static_cast<void*>(&value), bits_.data(), sizeof value);
        return value;
    }

    /// Compares bits, so NaN equals itself and 0 differs from -0.
    friend bool operator==(const Value&, const Value&) = default;

private:
    template <class T>
    void store(T value) {
        type_ = type_of<T>();
        std::memcpy(bits_.data(), &value, sizeof value);
    }

    Type type_ = Type::Float;
    Bits bits_{};
};

/// A value for the variable or field called `name`.
struct NamedValue {
    std::string_view name;
    Value value;
};

namespace detail {
struct HashOfId {
    std::size_t operator()(const auto& key) const noexcept { return key.id; }
};
}  // namespace detail

}  // namespace formic

template <>
struct std::hash<formic::Agent> {
    std::size_t operator()(formic::Agent agent) const noexcept {
        return std::size_t{agent.generation} * 0x9E3779B1U + agent.row;
    }
};
template <>
struct std::hash<formic::StateId> : formic::detail::HashOfId {};
template <>
struct std::hash<formic::EventId> : formic::detail::HashOfId {};
template <>
struct std::hash<formic::Symbol> : formic::detail::HashOfId {};
