// What there is to draw, whatever the format.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "program/program_data.hpp"

namespace formic::graph {

using runtime::StateIndex;
using runtime::TreeIndex;

/// The end of an arrow: a state, or a marker inside a box that stands for one that is known only at run time.
struct Place {
    /// An arrow from a box to its own contents has no border to start on, so it starts at `Any`.
    enum class Kind : std::uint8_t { State, Any, Pop, Back };

    StateIndex state;
    Kind kind = Kind::State;

    [[nodiscard]] bool is_state() const { return kind == Kind::State; }
    /// What both formats call its node.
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

    Place from;
    Place to;
    std::string label;
    Kind kind = Kind::Goes;
};

/// A node of a tree, as it is drawn in the box of its state.
struct Branch {
    struct Link {
        std::string to;
        std::string label;  ///< The child's place among several.
    };

    std::string id;
    std::string caption;
    std::vector<Link> children;
    StateIndex machine = runtime::no_state;
};

class Diagram {
public:
    explicit Diagram(const Program& program);

    [[nodiscard]] const runtime::ProgramData& program() const { return program_; }
    [[nodiscard]] const runtime::State& state(StateIndex index) const { return program_.states[index]; }
    [[nodiscard]] const std::vector<Arrow>& arrows() const { return arrows_; }
    /// With those that only stand for a history.
    [[nodiscard]] std::vector<StateIndex> children(StateIndex parent) const;
    [[nodiscard]] std::vector<Place> markers(StateIndex box) const;
    /// The nodes of the state's tree, if it has one, each before its children.
    [[nodiscard]] std::vector<Branch> tree(StateIndex index) const;
    /// Whether the state is drawn as a box, around others or around its tree.
    [[nodiscard]] bool is_box(StateIndex index) const;
    /// The name, and what kind of state it is: `legs (history)`. For the root, the behaviour's.
    [[nodiscard]] std::string title(StateIndex index) const;

private:
    void add(const runtime::Transition& transition, const runtime::Route& route);
    void add(StateIndex source, Place to, const std::string& label);
    void add(TreeIndex index, std::vector<Branch>& branches) const;
    Place mark(Place place);

    const runtime::ProgramData& program_;
    std::vector<Arrow> arrows_;
    std::vector<std::set<Place::Kind>> markers_;  ///< For each state.
};

}  // namespace formic::graph
