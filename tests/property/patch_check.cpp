#include "property/patch_check.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "property/comparison.hpp"
#include "property/reference/container.hpp"
#include "property/reference/values.hpp"

namespace formic::property {
namespace {

const std::vector<model::Variable>& variables_of(const Match& match, const Population& population) {
    return match.behaviors()[population.program().name() == behavior_names[0] ? 0 : 1].model.variables;
}

bool is_alive(World& world, Agent agent) {
    const Population* population = world.find(agent);
    return population != nullptr && population->alive(agent);
}

bool admits(const model::TypeName& type, const Value& value) {
    return !type.enumeration || type.enumeration->has(value.as<Symbol>().value());
}

bool is_legal(const model::Variable& variable, const Items& items, World& world) {
    const std::vector<model::TypeName>& parts = variable.type.parts;
    const auto is_key = [&](const Value& key) {
        const auto agent = key.as<Agent>();
        return admits(parts.front(), key) && (!agent || is_alive(world, *agent));
    };
    return items.values.size() <= variable.type.capacity && std::ranges::all_of(items.keys, is_key) &&
           std::ranges::all_of(items.values, [&](const Value& item) { return admits(parts.back(), item); });
}

reference::Container carried_over(const Items& earlier, const model::Variable& variable, World& world,
                                  Editor::Tally& seen) {
    reference::Container kept{&variable.type, variable.when_full};
    for (std::size_t i = 0; i < earlier.values.size(); ++i) {
        if (!admits(kept.item_type(), earlier.values[i])) {
            ++seen["an item that its enum has lost"];
            continue;
        }
        if (kept.is_full()) ++seen["an item with no room"];
        if (kept.would_drop_more_than(earlier.values[i])) continue;
        static_cast<void>(kept.add(kept.is_map() ? earlier.keys[i] : Value(), earlier.values[i]));
    }
    kept.forget_agents([&](Agent key) { return !is_alive(world, key); });
    if (!kept.keys.empty()) ++seen["a map of agents"];
    return kept;
}

}  // namespace

Editor::Tally PatchCheck::nothing_seen() {
    return {{"an item that its enum has lost", 0},
            {"an item with no room", 0},
            {"a map of agents", 0},
            {"a new variable with an initial", 0}};
}

PatchCheck::PatchCheck(Match& before) {
    for (const Agent agent : before.everyone()) {
        const Population& population = *before.world().find(agent);
        Notes& notes =
            agents_[agent] = {population.user_value(agent), !population.active_states(agent).empty()};
        for (const model::Variable& variable : variables_of(before, population)) {
            const std::string& name = variable.name.value;
            notes.variables.insert(name);
            if (variable.role == Role::Input && is_collection(variable.type.type))
                notes.inputs[name] = *population.get_items(agent, name);
        }
    }
}

void PatchCheck::verify(Match& after, Editor::Tally& seen) const {
    World& world = after.world();
    for (const auto& [agent, notes] : agents_) {
        if (!is_alive(world, agent)) continue;
        const Population& population = *world.find(agent);
        const auto require_right = [&, row = agent.row](bool holds, const std::string& what) {
            if (!holds)
                throw Difference(fmt::format("after a patch, {} of {}#{} is wrong", what,
                                             population.program().name(), row));
        };
        require_right(population.user_value(agent) == notes.user_value, "the user value");
        for (const model::Variable& variable : variables_of(after, population)) {
            const std::string& name = variable.name.value;
            if (variable.role == Role::Global) continue;
            if (is_collection(variable.type.type)) {
                const Items items = *population.get_items(agent, name);
                require_right(is_legal(variable, items, world), name);
                if (!notes.inputs.contains(name)) continue;
                const reference::Container kept = carried_over(notes.inputs.at(name), variable, world, seen);
                require_right(items.keys == kept.keys && items.values == kept.items, name);
                continue;
            }
            const Value value = *population.get(agent, name);
            require_right(admits(variable.type, value), name);
            if (!name.starts_with(Editor::added) || notes.variables.contains(name) || !notes.had_started)
                continue;
            require_right(value == reference::operator+(*population.get(agent, "rank"), 10), name);
            ++seen["a new variable with an initial"];
        }
    }
}

}  // namespace formic::property
