// What there is to draw, whatever the format.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <formic/reflection.hpp>

namespace formic::graph {

/// Into `Reflection::states`.
using StateIndex = std::uint32_t;
inline constexpr StateIndex root_state = 0;

/// The end of an arrow: a state, or a marker inside a box that stands for one that is known only at run time.
struct ArrowEnd {
    /// An arrow from a box to its own contents has no border to start on, so it starts at `Any`.
    enum class Kind : std::uint8_t { State, Any, Pop, Back };

    StateIndex state;
    Kind kind = Kind::State;

    [[nodiscard]] bool is_state() const { return kind == Kind::State; }
    /// What both formats call its node. They number states from 1.
    [[nodiscard]] std::string id() const;
    /// What a marker says.
    [[nodiscard]] std::string_view caption() const;
};

struct Arrow {
    enum class Kind : std::uint8_t {
        Goes,
        Stays,      ///< The transition has no target.
        FallsBack,  ///< From a history to where it leads while it has nothing to restore.
    };

    ArrowEnd from;
    ArrowEnd to;
    std::string label;
    Kind kind = Kind::Goes;
};

/// A node of a tree, as it is drawn in the box of its state.
struct DrawnNode {
    struct Link {
        std::string to;
        std::string label;  ///< The child's place among several.
    };

    std::string id;
    std::string caption;
    std::vector<Link> children;
    std::optional<StateIndex> machine;
};

class Diagram {
public:
    explicit Diagram(const Program& program);

    [[nodiscard]] const ReflectedState& state(StateIndex index) const { return program_.states[index]; }
    [[nodiscard]] const std::vector<Arrow>& arrows() const { return arrows_; }
    /// Whether `inner` is `outer` or lies inside it.
    [[nodiscard]] bool contains(StateIndex outer, StateIndex inner) const;
    [[nodiscard]] std::vector<ArrowEnd> markers(StateIndex box) const;
    /// The nodes of the state's tree, if it has one, each before its children.
    [[nodiscard]] std::vector<DrawnNode> tree(StateIndex index) const;
    /// Whether the state is drawn as a box, around others or around its tree.
    [[nodiscard]] bool is_box(StateIndex index) const;
    /// The name, and what kind of state it is: `legs (history)`. For the root, the behaviour's.
    [[nodiscard]] std::string title(StateIndex index) const;

private:
    void add(const ReflectedTransition& transition);
    void add(StateIndex source, ArrowEnd to, const std::string& label);
    void add(std::uint32_t index, std::vector<DrawnNode>& branches) const;
    ArrowEnd mark(ArrowEnd place);

    const Reflection& program_;
    std::vector<Arrow> arrows_;
    std::vector<std::set<ArrowEnd::Kind>> markers_;  ///< For each state.
};

}  // namespace formic::graph
