// The names that every generated behaviour declares.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/types.hpp"

namespace formic::property {

/// Two behaviours are generated together, and read each other.
inline constexpr std::array<std::string_view, 2> behavior_names{"ant", "bee"};

/// With archetypes both use the third, and some also `winged`. Neither has a population.
inline constexpr std::array<std::string_view, 3> kind_names{"ant", "bee", "bug"};
inline constexpr std::size_t base_kind = 2;
inline constexpr std::array<std::string_view, 2> base_names{"bug", "winged"};
/// Nothing declares it, so code that should have been replaced does not load.
inline constexpr std::string_view replaced = "replaced";

inline constexpr std::array symbols{"red", "green", "blue", "stranger", "amber"};
/// The values of the enum `hue`. Only the game uses the last, so that an edit can take it away.
inline constexpr std::array<std::string_view, 4> hues{"red", "green", "blue", "amber"};

/// The types of the language, a letter each: float, int, bool, vec2, vec3, symbol, then handles to the
/// behaviour's own kind, to the other kind and to any agent.
inline constexpr std::string_view sorts = "fibuwskoa";

/// Archetypes add a handle to the common base, the enum `hue`, and a moment.
constexpr Type type_of_sort(char sort) {
    using enum Type;
    return std::array{Float, Int, Bool, Vec2, Vec3, Symbol, Agent, Agent, Agent, Agent, Symbol, Moment}
        [std::string_view("fibuwskoacem").find(sort)];
}

/// As the behaviour `which` writes it.
inline std::string type_text(char sort, std::size_t which) {
    const std::size_t handle = std::string_view("koc").find(sort);
    if (handle == std::string_view::npos)
        return std::string(sort == 'e' ? "hue" : name_of(type_of_sort(sort)));
    return "agent<" + std::string(kind_names[std::array{which, 1 - which, base_kind}[handle]]) + ">";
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
    {"va0"}, {"gf0"}, {"gi0"}, {"gb0"}, {"gu0"}, {"gw0"}, {"gs0"}, {"ga0"}, {"pc0"}, {"pe0"}, {"pm0"},
    {"ic0"}, {"ie0"}, {"im0"}, {"vc0"}, {"vc1"}, {"ve0"}, {"vm0"}, {"vm1"}, {"gc0"}, {"ge0"}, {"gm0"},
});

/// Only archetypes have the last ones.
constexpr std::span<const Slot> slots_of(bool archetypes) {
    std::size_t count = 0;
    while (count < slots.size() && (archetypes || sorts.find(slots[count].sort()) != std::string_view::npos))
        ++count;
    return std::span(slots).first(count);
}

/// A used file has a param for each, whose name is `a` and the sort. In a subtree it is `t` and the sort.
inline constexpr std::string_view argument_sorts = "fibu";

/// With coordination, a subtree also has a var `l` and an output `r` of each of these sorts.
inline constexpr std::string_view output_sorts = "fiu";
inline constexpr std::array resource_names{"seats", "tools"};
/// They are called `bend0` and so on.
inline constexpr std::size_t curves_of_a_behavior = 2;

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

inline constexpr std::size_t longest_answer = 4;
inline constexpr std::string_view archetype_queries = R"(  host_when: {query: [moment], returns: moment}
  host_hue: {query: [hue], returns: hue}
  host_path: {query: [vec2], returns: "list<vec2, 4>"}
  host_counts: {query: [int], returns: "list<int, 4>"}
  host_crowd: {query: [agent], returns: "list<agent<bug>, 4>"}
)";

/// The same for those queries. The signature of one that gives a list has its item.
template <class Visit, class VisitList>
void for_each_archetype_query(Visit visit, VisitList visit_list) {
    visit("host_when", static_cast<Moment (*)(Moment)>(nullptr));
    visit("host_hue", static_cast<Symbol (*)(Symbol)>(nullptr));
    visit_list("host_path", static_cast<Vec2 (*)(Vec2)>(nullptr));
    visit_list("host_counts", static_cast<int (*)(int)>(nullptr));
    visit_list("host_crowd", static_cast<Agent (*)(Agent)>(nullptr));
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
