// The states of a generated behaviour, before they have code or transitions.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "property/dice.hpp"
#include "property/traits.hpp"

namespace formic::property {

struct Node {
    std::string name;
    std::string path;
    std::size_t parent = 0;
    std::size_t depth = 0;
    std::vector<std::size_t> children;

    bool parallel = false;
    bool has_tree = false;  ///< Its children are machines.
    bool pushed = false;    ///< Its parent has a transition that pushes it.
    bool interruptible = true;
    std::string_view ending;    ///< The value of `final`, if it has one.
    std::string_view restores;  ///< If not empty, it also has a child that restores its history this way.

    [[nodiscard]] std::string history_name() const { return "h" + name; }
};

/// The root is node 0.
class Outline {
public:
    Outline(Dice& dice, const Traits& traits);

    const Node& operator[](std::size_t index) const { return nodes_[index]; }
    /// Of all states but the root.
    [[nodiscard]] std::vector<std::string> paths() const;
    [[nodiscard]] bool is_region(std::size_t index) const { return nodes_[nodes_[index].parent].parallel; }
    [[nodiscard]] bool is_machine(std::size_t index) const {
        return index != 0 && nodes_[nodes_[index].parent].has_tree;
    }
    /// Whether a transition may lead there. None leads into a machine from outside.
    [[nodiscard]] bool can_reach(std::size_t source, std::size_t target) const;
    [[nodiscard]] bool can_reach_any(std::size_t source) const;
    /// Whether its children can make it raise `done` or `failed`.
    [[nodiscard]] bool can_end(std::size_t index) const;

    /// Whether the two can be active at the same time.
    [[nodiscard]] bool can_coexist(std::size_t a, std::size_t b) const;

    std::size_t any_state();
    std::size_t any_pushed_state();
    /// Mostly not one that is pushed, since a `pop` from there would fault.
    std::size_t child(std::size_t index);
    std::size_t descendant(std::size_t index);
    /// For `to` or `initial`: the state, its history, or states in several of its regions.
    std::string target_text(std::size_t index);
    std::string name_or_path(std::size_t index);

private:
    void add_child(std::size_t parent);
    void make_parallel(std::size_t index);
    void plant_tree(std::size_t index);
    void give_role(std::size_t index, const Traits& traits);

    Dice& dice_;
    std::vector<Node> nodes_;
};

}  // namespace formic::property
