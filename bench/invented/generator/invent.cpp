#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "dice.hpp"
#include "invented/generator/machine.hpp"
#include "invented/names.hpp"

namespace formic::bench::generator {
namespace {

using invented::input_names;
using invented::variable_names;

class Inventor {
public:
    explicit Inventor(std::uint64_t seed) : dice_(seed) {}

    Machine invent(std::size_t leaves) {
        // Neighbouring parents watch different limits, so each has a target that does not send it on at once.
        const std::size_t first_limit = dice_.below(limits);
        for (std::size_t parent = 0; parent <= parent_of(leaves - 1); ++parent)
            machine_.parents.push_back({assignment(), near_limit((first_limit + parent) % limits)});
        for (std::size_t leaf = 0; leaf < leaves; ++leaf)
            machine_.leaves.push_back(leaf_under(machine_.parents[parent_of(leaf)]));

        for (std::size_t parent = 0; parent < machine_.parents.size(); ++parent)
            machine_.parents[parent].transition.target = parent_after(parent);
        for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
            for (Transition& transition : machine_.leaves[leaf].transitions)
                transition.target = leaf_after(leaf, transition);
            machine_.leaves[leaf].timeout_target = other_leaf(leaf);
        }
        return machine_;
    }

private:
    /// Each input has a low and a high one.
    static constexpr std::size_t limits = 2 * input_names.size();
    /// A small machine may have no target that suits.
    static constexpr int tries_for_a_target = 32;

    /// No two are equal.
    Number number(double low, double high) {
        constexpr double steps_a_unit = 10'000;
        const auto steps = static_cast<std::size_t>((high - low) * steps_a_unit);
        while (true) {
            const auto step = static_cast<double>(dice_.below(steps));
            Number text = fmt::format("{:.4f}", low + step / steps_a_unit);
            if (numbers_.insert(text).second) return text;
        }
    }

    std::string input() { return input_names[dice_.below(input_names.size())]; }
    std::string variable() { return variable_names[dice_.below(variable_names.size())]; }
    bool coin() { return dice_.below(2) == 0; }
    Assignment assignment() { return {variable(), number(0, 100)}; }

    Update update() {
        Update made{static_cast<Update::Kind>(dice_.below(4)), variable()};
        if (made.kind == Update::Kind::Drain) {
            made.operand = made.variable;
            while (made.operand == made.variable) made.operand = variable();
        } else if (made.kind == Update::Kind::Follow) {
            made.operand = input();
        } else {
            made.operand = number(2, 30);
        }
        return made;
    }

    Transition near_limit(std::size_t limit) {
        const char* name = input_names[limit / 2];
        if (limit % 2 == 0) return {{name, '<', number(4, 12)}};
        return {{name, '>', number(88, 96)}};
    }

    Comparison second_comparison(const Comparison& first) {
        std::string name = first.name;
        while (name == first.name) name = coin() ? input() : variable();
        return {name, coin() ? '<' : '>', number(30, 70)};
    }

    static bool same_limit(const Transition& a, const Transition& b) {
        return a.first.name == b.first.name && a.first.sign == b.first.sign;
    }

    static bool watches(const Leaf& leaf, const Transition& limit) {
        return std::ranges::any_of(leaf.transitions,
                                   [&](const Transition& own) { return same_limit(own, limit); });
    }

    Leaf leaf_under(const Parent& parent) {
        Leaf leaf{.enter = assignment(), .updates = {update()}, .timeout = number(0.4, 2)};
        if (coin()) leaf.updates.push_back(update());
        const std::size_t conditions = coin() ? 1 : 2;
        while (leaf.transitions.size() < conditions) {
            Transition transition = near_limit(dice_.below(limits));
            if (same_limit(transition, parent.transition) || watches(leaf, transition)) continue;
            if (coin()) transition.second = second_comparison(transition.first);
            leaf.transitions.push_back(transition);
        }
        return leaf;
    }

    /// Three times in four, a sibling.
    std::size_t other_leaf(std::size_t leaf) {
        while (true) {
            const std::size_t sibling = parent_of(leaf) * leaves_a_parent + dice_.below(leaves_a_parent);
            const std::size_t target = dice_.below(5) != 0 ? sibling : dice_.below(machine_.leaves.size());
            if (target != leaf && target < machine_.leaves.size()) return target;
        }
    }

    /// The parents form a ring, so that agents do not gather in a few of them.
    [[nodiscard]] std::size_t parent_after(std::size_t parent) const {
        const std::vector<Parent>& parents = machine_.parents;
        std::size_t target = parent;
        while (same_limit(parents[target].transition, parents[parent].transition))
            target = (target + 1) % parents.size();
        return target;
    }

    /// Avoids a target that watches the same limit, as agents would then change state in every tick.
    std::size_t leaf_after(std::size_t leaf, const Transition& transition) {
        for (int tries = 0; tries < tries_for_a_target; ++tries) {
            const std::size_t target = other_leaf(leaf);
            if (!watches(machine_.leaves[target], transition) &&
                !same_limit(machine_.parents[parent_of(target)].transition, transition))
                return target;
        }
        return other_leaf(leaf);
    }

    Dice dice_;
    std::set<Number> numbers_;
    Machine machine_;
};

}  // namespace

Machine invent(std::size_t leaves, std::uint64_t seed) {
    return Inventor(seed * most_leaves + leaves).invent(leaves);
}

}  // namespace formic::bench::generator
