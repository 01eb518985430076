#include "property/outline.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace formic::property {
namespace {

constexpr std::size_t deepest_state = 4;

}  // namespace

Outline::Outline(Dice& dice, const Traits& traits) : dice_(dice), nodes_(1) {
    const double flatness = dice.one_of({0.1, 0.4, 0.7, traits.parallel ? 0.3 : 1.0});
    while (nodes_.size() <= traits.shape.states) {
        const std::size_t parent = dice.chance(flatness) ? 0 : dice.below(nodes_.size());
        if (nodes_[parent].depth < deepest_state) add_child(parent);
    }
    for (std::size_t index = 0; traits.parallel && index <= traits.shape.states; ++index) {
        const std::size_t children = nodes_[index].children.size();
        if (children > 0 && children <= 4 && dice.chance(index == 0 ? 0.2 : 0.5)) make_parallel(index);
    }
    for (std::size_t index = 0; traits.shape.trees && index < nodes_.size(); ++index) {
        const bool is_extra = index > traits.shape.states;
        if (dice.chance(index == 0 || is_extra ? 0.12 : nodes_[index].children.empty() ? 0.65 : 0.3))
            plant_tree(index);
    }
    for (std::size_t index = 1; index < nodes_.size(); ++index) give_role(index, traits);
}

void Outline::add_child(std::size_t parent) {
    const std::string name = fmt::format("s{}", nodes_.size());
    nodes_[parent].children.push_back(nodes_.size());
    nodes_.push_back(
        {name, parent == 0 ? name : nodes_[parent].path + "." + name, parent, nodes_[parent].depth + 1});
}

void Outline::make_parallel(std::size_t index) {
    nodes_[index].parallel = true;
    if (nodes_[index].children.size() == 1 && dice_.chance(0.9)) add_child(index);
    for (const std::size_t region : std::vector(nodes_[index].children)) {
        if (dice_.chance(0.1)) continue;
        for (const std::size_t least = dice_.between(2, 3); nodes_[region].children.size() < least;)
            add_child(region);
    }
}

void Outline::plant_tree(std::size_t index) {
    if (nodes_[index].parallel || nodes_[index].children.size() > 3) return;
    nodes_[index].has_tree = true;
    while (nodes_[index].children.size() < 2 && nodes_[index].depth < deepest_state && dice_.chance(0.25))
        add_child(index);
    for (const std::size_t machine : std::vector(nodes_[index].children)) {
        if (nodes_[machine].parallel || dice_.chance(0.15)) continue;
        for (const std::size_t least = dice_.between(2, 3); nodes_[machine].children.size() < least;)
            add_child(machine);
    }
}

void Outline::give_role(std::size_t index, const Traits& traits) {
    Node& node = nodes_[index];
    const std::vector<std::size_t>& siblings = nodes_[node.parent].children;
    const bool is_leaf = node.children.empty();
    if (traits.history && !is_leaf && !node.has_tree && dice_.chance(0.4))
        node.restores = dice_.one_of({"shallow", "deep"});
    if (is_region(index) || is_machine(index)) return;

    const double finality = node.parent == 0 ? 0.15 : is_region(node.parent) ? 0.8 : 0.5;
    const bool may_end = (traits.finals || is_machine(node.parent)) && is_leaf && !node.has_tree;
    if (may_end && dice_.chance(index == siblings.back() ? finality : finality / 8)) {
        node.ending = dice_.one_of({"true", "true", "failure"});
        return;
    }
    node.pushed = traits.stacks && dice_.chance(index == siblings.front() ? 0.03 : 0.35);
    node.interruptible =
        !(traits.uninterruptible && (is_leaf || traits.shape.coordination) && dice_.chance(0.35));
}

std::vector<std::string> Outline::paths() const {
    std::vector<std::string> paths;
    for (std::size_t i = 1; i < nodes_.size(); ++i) paths.push_back(nodes_[i].path);
    return paths;
}

bool Outline::can_end(std::size_t index) const {
    const std::vector<std::size_t>& children = nodes_[index].children;
    if (nodes_[index].parallel)
        return std::all_of(children.begin(), children.end(), [&](std::size_t one) { return can_end(one); });
    return std::any_of(children.begin(), children.end(),
                       [&](std::size_t one) { return !nodes_[one].ending.empty(); });
}

bool Outline::can_reach(std::size_t source, std::size_t target) const {
    const auto can_be_domain = [&](std::size_t state) {
        std::size_t outer = is_machine(source) ? source : nodes_[source].parent;
        while (outer > state) outer = nodes_[outer].parent;
        return outer == state && !nodes_[state].parallel;
    };
    for (std::size_t state = target; state != 0 && !is_machine(state); state = nodes_[state].parent) {
        if (nodes_[state].parent == 0 || can_be_domain(nodes_[state].parent)) return true;
    }
    return false;
}

bool Outline::can_reach_any(std::size_t source) const {
    for (std::size_t target = 1; target < nodes_.size(); ++target) {
        if (can_reach(source, target)) return true;
    }
    return false;
}

bool Outline::can_coexist(std::size_t a, std::size_t b) const {
    std::size_t shared = a;
    for (std::size_t other = b; shared != other; shared = nodes_[shared].parent) {
        if (shared < other) std::swap(shared, other);
    }
    return shared == a || shared == b || nodes_[shared].parallel;
}

std::size_t Outline::any_state() {
    const std::size_t index = dice_.between(1, nodes_.size() - 1);
    return nodes_[index].pushed && dice_.chance(0.9) ? any_state() : index;
}

std::size_t Outline::any_pushed_state() {
    std::vector<std::size_t> pushed;
    for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].pushed) pushed.push_back(i);
    }
    return pushed.empty() ? 0 : dice_.pick(pushed);
}

std::size_t Outline::child(std::size_t index) {
    const std::size_t one = dice_.pick(nodes_[index].children);
    return nodes_[one].pushed && dice_.chance(0.9) ? child(index) : one;
}

std::size_t Outline::descendant(std::size_t index) {
    const std::size_t one = child(index);
    return nodes_[one].children.empty() || nodes_[one].has_tree || dice_.chance(0.6) ? one : descendant(one);
}

std::string Outline::target_text(std::size_t index) {
    const Node& node = nodes_[index];
    if (!node.restores.empty() && dice_.chance(0.6)) return node.history_name();
    if (!node.parallel || dice_.chance(0.4)) return name_or_path(index);
    std::vector<std::string> targets;
    for (const std::size_t region : node.children) {
        if (!targets.empty() && dice_.chance(0.2)) continue;
        const auto place = static_cast<std::ptrdiff_t>(dice_.below(targets.size() + 1));
        const bool itself = nodes_[region].children.empty() || nodes_[region].has_tree || dice_.chance(0.2);
        targets.insert(targets.begin() + place, target_text(itself ? region : descendant(region)));
    }
    return fmt::format("{}", fmt::join(targets, ", "));
}

std::string Outline::name_or_path(std::size_t index) {
    return dice_.chance(0.5) ? nodes_[index].name : nodes_[index].path;
}

}  // namespace formic::property
