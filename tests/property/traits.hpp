// What one generated behaviour uses. The runtime leaves out what a behaviour does not, so each has its own
// mix.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "property/dice.hpp"
#include "property/stores.hpp"

namespace formic::property {

struct BehaviorShape {
    std::size_t states = 0;
    /// The share of the code that has the shapes for which the runtime has instructions of their own.
    double common_share = 0;
    /// The highest share of the features in `Traits` that it has. With 0 it is a plain hierarchy.
    double feature_share = 0;
    bool solitary = false;  ///< Its agents do nothing to others.
    bool trees = false;
    /// It uses a base, and has enums, moments, lists, maps, sets and functions.
    bool archetypes = false;
    bool crowded = false;  ///< There are too many agents for each to go through all.
    /// It has resources and claims, `finally`, `defer`, ids, curves and the like.
    bool coordination = false;
};

struct EventKind {
    std::string_view name;
    std::string_view sorts;  ///< Of its fields. A field's name is `e` and its sort.
};

struct Traits {
    Traits(Dice& dice, std::size_t place, const BehaviorShape& wanted);

    std::size_t which;  ///< Its place in `behavior_names`.
    BehaviorShape shape;
    std::vector<EventKind> events;

    bool parallel = false;
    bool finals = false;
    bool history = false;
    bool stacks = false;
    bool back = false;
    bool choices = false;  ///< `random` and `best`
    bool every = false;
    bool cooldowns = false;
    bool immediates = false;
    bool uninterruptible = false;
    bool initial_actions = false;
    bool uses_files = false;
    bool raises = false;
    bool sends = false;
    bool reports = false;  ///< `emit` and `log`
    bool breeds = false;   ///< `spawn` and `despawn`
    bool runaway = false;  ///< Lucky agents run into the limits of settling.
    bool tasks = false;
    bool claims = false;
    bool defers = false;

    bool is_base = false;
    bool winged = false;
    bool extends = false;  ///< Its states stand in a file that it uses.
    bool initials = false;
    bool reckless = false;  ///< Lucky agents fault on lists and loops.
    std::vector<Store> stores;

    std::optional<std::size_t> members;  ///< This and `leader` are places in `kind_names`.
    std::optional<std::size_t> leader;
    bool names_leader = false;
    std::string_view position;
    bool senses = false;

    [[nodiscard]] bool knows_others() const { return members || leader || senses; }
};

/// These take the traits of both behaviours.
void form_squads(Dice& dice, std::span<Traits, 2> both);
void give_senses(Dice& dice, std::span<Traits, 2> both);
/// Gives the traits of the base too. It comes after those two.
Traits make_archetypes(Dice& dice, std::span<Traits, 2> both);

/// Those of the base. Both behaviours have them too.
const std::vector<EventKind>& base_events();

}  // namespace formic::property
