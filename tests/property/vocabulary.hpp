// The names that every generated behaviour declares.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/types.hpp"

namespace formic::property {

/// Two behaviours are generated together, and read each other.
inline constexpr std::array<std::string_view, 2> behavior_names{"ant", "bee"};

inline constexpr std::array symbols{"red", "green", "blue", "stranger"};

/// The types of the language, a letter each: float, int, bool, vec2, vec3, symbol, then handles to the
/// behaviour's own kind, to the other kind and to any agent.
inline constexpr std::string_view sorts = "fibuwskoa";

constexpr Type type_of_sort(char sort) {
    using enum Type;
    return std::array{Float, Int, Bool, Vec2, Vec3, Symbol, Agent, Agent, Agent}[sorts.find(sort)];
}

/// A name is the first letter of its role, then its sort, then a digit.
struct Slot {
    std::string_view name;

    [[nodiscard]] constexpr char sort() const { return name[1]; }
    [[nodiscard]] constexpr Type type() const { return type_of_sort(sort()); }
    [[nodiscard]] constexpr Role role() const {
        return static_cast<Role>(std::string_view("pivg").find(name[0]));
    }
};

inline constexpr auto slots = std::to_array<Slot>({
    {"pf0"}, {"pf1"}, {"pi0"}, {"pb0"}, {"pu0"}, {"pw0"}, {"ps0"}, {"if0"}, {"if1"}, {"if2"}, {"ii0"},
    {"ib0"}, {"iu0"}, {"iw0"}, {"is0"}, {"ik0"}, {"io0"}, {"ia0"}, {"vf0"}, {"vf1"}, {"vf2"}, {"vf3"},
    {"vi0"}, {"vi1"}, {"vb0"}, {"vb1"}, {"vu0"}, {"vu1"}, {"vw0"}, {"vw1"}, {"vs0"}, {"vk0"}, {"vo0"},
    {"va0"}, {"gf0"}, {"gi0"}, {"gb0"}, {"gu0"}, {"gw0"}, {"gs0"}, {"ga0"},
});

/// A used file has a param for each, whose name is `a` and the sort. In a subtree it is `t` and the sort.
inline constexpr std::string_view argument_sorts = "fibu";

// Besides, each has the var `fuel`, which keeps events and messages from multiplying, the input `lucky`,
// which the game sets for a few agents at a time, and the input `heirs`: how many generations spawn at once.

inline constexpr std::string_view calculations = R"(fuzzy:
  blur:
    inputs:
      a: {range: [-4, 4], terms: {low: ramp 1 -2, high: gaussian 3 1.5}}
      b: {range: [-4, 4], terms: {near: triangle -3 0 3}}
    outputs:
      y: {range: [0, 6], terms: {small: triangle 0 1 4, large: triangle 2 5 6}}
    rules:
      - if a is low and b is near then y is small
      - if a is very high then y is large
networks:
  net: {inputs: 3, layers: [dense: 5, tanh, dense: 2]}
)";

/// Calls `visit(name, signature)` for each host function, where `signature` is a null function pointer.
template <class Visit>
void for_each_host_function(Visit visit) {
    visit("host_sense", static_cast<float (*)(float, int)>(nullptr));
    visit("host_tally", static_cast<int (*)(int)>(nullptr));
    visit("host_sees", static_cast<bool (*)(Agent)>(nullptr));
    visit("host_flatten", static_cast<Vec2 (*)(Vec3)>(nullptr));
    visit("host_lift", static_cast<Vec3 (*)(Vec2, bool)>(nullptr));
    visit("host_mood", static_cast<Symbol (*)()>(nullptr));
    visit("host_pick", static_cast<Agent (*)(Symbol)>(nullptr));
    visit("host_ping", static_cast<void (*)()>(nullptr));
    visit("host_note", static_cast<void (*)(float, int, bool)>(nullptr));
    visit("host_mark", static_cast<void (*)(Vec2, Vec3, Agent, Symbol)>(nullptr));
}

/// The one task that keeps no data.
inline constexpr std::string_view bare_task = "task_nap";

/// The same for the tasks.
template <class Visit>
void for_each_task(Visit visit) {
    visit("task_walk", static_cast<void (*)(Vec2, float)>(nullptr));
    visit("task_greet", static_cast<void (*)(Agent, int, bool)>(nullptr));
    visit("task_nap", static_cast<void (*)()>(nullptr));
}

}  // namespace formic::property
