// An invented state machine, in a form that can be written both as a behaviour and as C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace formic::bench::generator {

inline constexpr std::size_t leaves_a_parent = 4;
inline constexpr std::size_t fewest_leaves = leaves_a_parent + 1;
inline constexpr std::size_t most_leaves = 4096;

/// A decimal literal. The names of inputs and variables are the same in both languages.
using Number = std::string;

struct Comparison {
    std::string name;
    char sign = '<';
    Number limit;
};

struct Transition {
    Comparison first;  ///< Of an input with a number near one of its limits.
    std::optional<Comparison> second;
    std::size_t target = 0;  ///< A parent's is a parent, and a leaf's a leaf.
};

struct Assignment {
    std::string variable;
    Number value;
};

struct Update {
    enum class Kind : std::uint8_t {
        Grow,    ///< `variable += number * dt`
        Drain,   ///< `variable -= other variable * dt`
        Refill,  ///< `variable = min(variable + number * dt, 100)`
        Follow,  ///< `variable += (input - variable) * dt`
    };
    Kind kind = Kind::Grow;
    std::string variable;
    std::string operand;
};

struct Parent {
    Assignment enter;
    Transition transition;
};

struct Leaf {
    Assignment enter;
    std::vector<Update> updates;
    std::vector<Transition> transitions;
    Number timeout;
    std::size_t timeout_target = 0;
};

struct Machine {
    std::vector<Parent> parents;
    std::vector<Leaf> leaves;
};

constexpr std::size_t parent_of(std::size_t leaf) {
    return leaf / leaves_a_parent;
}

Machine invent(std::size_t leaves, std::uint64_t seed);

std::string as_yaml(const Machine& machine);
/// A struct of that name, with `start` and `tick` as `SwitchCrowd` calls them.
std::string as_cpp(const Machine& machine, const std::string& name);

}  // namespace formic::bench::generator
