// Arithmetic on `Vec2` and `Vec3`, as in the language. The game compiles it, so its last bits can differ from
// a behaviour's if the game's compiler fuses multiplications and additions.
#pragma once

#include <cmath>
#include <concepts>

#include <formic/value.hpp>

namespace formic {

namespace detail {
template <class T>
concept Vector = std::same_as<T, Vec2> || std::same_as<T, Vec3>;
}

// clang-format off
constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(Vec2 v, float s) { return {v.x * s, v.y * s}; }
constexpr Vec2 operator/(Vec2 v, float s) { return {v.x / s, v.y / s}; }
constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }
constexpr Vec3 operator/(Vec3 v, float s) { return {v.x / s, v.y / s, v.z / s}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

template <detail::Vector V> constexpr V operator-(V v) { return v * -1; }
template <detail::Vector V> constexpr V operator*(float s, V v) { return v * s; }
template <detail::Vector V> constexpr V& operator+=(V& a, V b) { return a = a + b; }
template <detail::Vector V> constexpr V& operator-=(V& a, V b) { return a = a - b; }
template <detail::Vector V> constexpr V& operator*=(V& v, float s) { return v = v * s; }
template <detail::Vector V> constexpr V& operator/=(V& v, float s) { return v = v / s; }

template <detail::Vector V> float length(V v) { return std::sqrt(dot(v, v)); }
template <detail::Vector V> float distance(V a, V b) { return length(b - a); }
/// The zero vector, if `v` has no length.
template <detail::Vector V> V normalize(V v) { return length(v) > 0 ? v / length(v) : V{}; }
// clang-format on

}  // namespace formic
