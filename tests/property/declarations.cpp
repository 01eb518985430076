#include "property/declarations.hpp"

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include <fmt/format.h>

#include "model/curve.hpp"
#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

// Empty for a sort that has no literals.
std::string item_literal(Dice& dice, char sort) {
    const auto small = [&] { return static_cast<int>(dice.below(9)) - 4; };
    switch (sort) {
    case 'f': return fmt::format("{}", small() / 2.0);
    case 'i': return fmt::format("{}", small());
    case 'b': return fmt::format("{}", dice.chance(0.5));
    case 'u': return fmt::format("[{}]", fmt::join(std::array{small(), small()}, ", "));
    case 'w': return fmt::format("[{}]", fmt::join(std::array{small(), small(), small()}, ", "));
    case 's':
    case 'e': return dice.one_of({"red", "green", "blue"});
    default: return "";
    }
}

// Empty if it starts empty.
std::string store_default(Dice& dice, const Store& store) {
    Lines entries;
    Lines keys;
    for (std::size_t left = dice.below(store.capacity + 1); left > 0; --left) {
        const std::string item = item_literal(dice, store.item);
        const std::string key = store.is_map() ? item_literal(dice, store.key) : std::to_string(left);
        if (item.empty() || key.empty() || std::ranges::count(keys, key) > 0) continue;
        keys.push_back(key);
        entries.push_back(store.is_map() ? fmt::format("{}: {}", key, item) : item);
    }
    if (entries.empty()) return "";
    return store.is_map() ? fmt::format(", default: {{{}}}", fmt::join(entries, ", "))
                          : fmt::format(", default: [{}]", fmt::join(entries, ", "));
}

// Empty if there is no param that it is sure to hold.
std::string store_initial(const Store& store, const Traits& traits) {
    for (const Store& param : traits.stores) {
        const bool fits = !store.when_full.empty() || param.capacity <= store.capacity;
        if (param.role == Role::Param && param.has_types_of(store) && fits) return ", initial: " + param.name;
    }
    return "";
}

// The base has them all, and a behaviour declares some again.
std::string store_lines(Dice& dice, Role role, const Traits& traits) {
    std::string text;
    for (const Store& store : traits.stores) {
        if (store.role != role || (!traits.is_base && (role == Role::Global || dice.chance(0.4)))) continue;
        std::string start = role != Role::Param && role != Role::Global && traits.initials && dice.chance(0.5)
                                ? store_initial(store, traits)
                                : "";
        if (start.empty()) start = store_default(dice, store);
        text += fmt::format("  {}: {{type: \"{}\"{}{}{}}}\n", store.name, store.type(), start,
                            store.when_full.empty() ? "" : ", when_full: ", store.when_full);
    }
    return text;
}

// The order is random, so that the behaviours lay out their columns differently.
std::string section(Dice dice, Role role, const Traits& traits) {
    std::vector<std::string> lines;
    for (const Slot& slot : slots_of(traits.shape.archetypes)) {
        if (slot.role() != role || (traits.is_base && (slot.sort() == 'k' || slot.sort() == 'o'))) continue;
        const auto place = static_cast<std::ptrdiff_t>(dice.below(lines.size() + 1));
        const bool has_initial =
            (role == Role::Input || role == Role::Var) && traits.initials && dice.chance(0.3);
        const std::string text =
            has_initial ? fmt::format("{{type: {}, initial: \"{}\"}}", type_text(slot.sort(), traits.which),
                                      CodeWriter(dice, traits, traits, {}).initial(slot.sort()))
                        : declaration(dice, slot.sort(), traits.which);
        lines.insert(lines.begin() + place, fmt::format("  {}: {}\n", slot.name, text));
    }
    return fmt::format("{}{}", fmt::join(lines, ""), store_lines(dice, role, traits));
}

}  // namespace

std::string declaration(Dice& dice, char sort, std::size_t which) {
    const auto small = [&] { return static_cast<int>(dice.below(9)) - 4; };
    const auto with_default = [&](const auto& initial) {
        return fmt::format("{{type: {}, default: {}}}", type_text(sort, which), initial);
    };
    switch (sort) {
    case 'f': return fmt::format("{}", small() / 2.0);
    case 'i': return with_default(small());
    case 'b': return fmt::format("{}", dice.chance(0.5));
    case 'u': return with_default(fmt::format("[{}]", fmt::join(std::array{small(), small()}, ", ")));
    case 'w':
        return with_default(fmt::format("[{}]", fmt::join(std::array{small(), small(), small()}, ", ")));
    case 's': return with_default(dice.one_of({"red", "green"}));
    case 'e': return dice.chance(0.5) ? with_default(dice.one_of({"red", "blue"})) : "hue";
    default: return type_text(sort, which);
    }
}

std::string data_sections(Dice& dice, const Traits& traits) {
    const auto fresh_dice = [&] { return Dice(dice.below(1U << 24U)); };
    std::string text = "params:\n" + section(fresh_dice(), Role::Param, traits);
    if (traits.is_base) text += "  rank: {type: int, default: 1, min: -5, max: 5}\n";
    text += "inputs:\n" + section(fresh_dice(), Role::Input, traits) + "  lucky: false\n  heirs: int\n";
    text += "vars:\n" + section(fresh_dice(), Role::Var, traits) + "  fuel: {type: int, default: 3}\n";
    if (traits.shape.coordination) {
        text += "  tally: int\nresources:\n";
        for (const char* name : resource_names)
            text += fmt::format("  {}: {}\n", name, dice.one_of({1, 1, 2, 3}));
    }
    return text + "globals:\n" +
           section(Dice(0), Role::Global, traits);  // The behaviours must agree on these.
}

std::string curve_section(Dice& dice) {
    std::string text = "curves:\n";
    for (std::size_t curve = 0; curve < curves_of_a_behavior; ++curve) {
        const std::string_view shape = dice.pick(model::curve_shapes);
        std::string keys = dice.one_of({"[-4, 4]", "[3, -0.7]", "[0, 1]"});
        if (shape == "piecewise")
            keys = dice.one_of(
                {"[[-2, 1], [0.5, -0.3]]", "[[-3, 0.1], [-1, 2], [0, 0.7], [1.25, 0.7], [3, -1]]"});
        if (shape == "power") keys += fmt::format(", exponent: {}", dice.one_of({0.5, 1.0, 2.0, 3.3}));
        if (shape == "logistic" && dice.chance(0.5)) keys += ", midpoint: 0.3";
        if (shape == "logistic" && dice.chance(0.5))
            keys += fmt::format(", steepness: {}", dice.one_of({1, 7, 1000}));
        if (shape != "piecewise" && dice.chance(0.5))
            keys += dice.one_of({", output: [1, 0]", ", output: [-0.1, 2.3]"});
        text += fmt::format("  bend{}: {{{}: {}}}\n", curve, shape, keys);
    }
    return text;
}

std::string host_section(const Traits& traits) {
    std::string text = "host:\n";
    for_each_host_function([&]<class R, class... P>(const char* name, R (*)(P...)) {
        const std::vector<std::string_view> arguments{name_of(type_of<P>())...};
        if constexpr (std::is_void_v<R>) {
            text += fmt::format("  {}: {{action: [{}]}}\n", name, fmt::join(arguments, ", "));
        } else {
            text += fmt::format("  {}: {{query: [{}], returns: {}}}\n", name, fmt::join(arguments, ", "),
                                name_of(type_of<R>()));
        }
    });
    if (traits.shape.archetypes) text += archetype_queries;
    if (!traits.tasks) return text;
    for_each_task([&]<class... P>(const char* name, void (*)(P...)) {
        const std::vector<std::string_view> arguments{name_of(type_of<P>())...};
        const std::string_view result = !traits.shape.coordination || name == bare_task ? ""
                                        : name == std::string_view("task_walk")         ? ", returns: float"
                                                                                        : ", returns: int";
        text += fmt::format("  {}: {{task: [{}]{}}}\n", name, fmt::join(arguments, ", "), result);
    });
    return text;
}

std::string squad_keys(const Traits& traits) {
    std::string text;
    if (traits.members) text += fmt::format("members: {}\n", kind_names[*traits.members]);
    if (traits.names_leader) text += fmt::format("leader: {}\n", kind_names[*traits.leader]);
    if (!traits.position.empty()) text += fmt::format("position: {}\n", traits.position);
    return text;
}

Lines event_section(Dice& dice, const Traits& traits) {
    Lines events;
    for (const EventKind& event : traits.events) {
        Lines fields;
        for (const char sort : event.sorts)
            fields.push_back(fmt::format("e{}: {}", sort, declaration(dice, sort, traits.which)));
        append(events, nested(fmt::format("'{}':", event.name), fields));
    }
    return events.empty() ? events : nested("events:", events);
}

}  // namespace formic::property
