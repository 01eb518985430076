#include "program/memory_description.hpp"

#include <algorithm>
#include <span>

namespace formic::runtime {
namespace {

// Far above what the compiler allows, and low enough for the call stack.
constexpr std::size_t deepest_saved_state = 255;
constexpr std::size_t deepest_saved_node = 1024;

/// They may belong to so many nodes.
bool are_sound(const std::vector<MemoryField>& fields, std::size_t nodes = 0) {
    return std::ranges::all_of(fields, [&](const MemoryField& field) {
        if (field.place ? *field.place >= nodes : field.kind == MemoryField::Kind::Bookmark) return false;
        return field.kind <= MemoryField::Kind::Bookmark && field.length >= MemoryField::computed &&
               field.length <= longest_time;
    });
}

bool is_sound_forest(std::span<const NodeMemory> nodes, std::size_t states, std::size_t depth) {
    for (; !nodes.empty(); nodes = nodes.subspan(nodes[0].size)) {
        const NodeMemory& node = nodes[0];
        if (depth > deepest_saved_node || static_cast<std::size_t>(node.kind) >= tree_kinds.size() ||
            node.size == 0 || node.size > nodes.size() || node.machine >= states ||
            !are_sound(node.while_running) ||
            !is_sound_forest(nodes.subspan(1, node.size - 1), states, depth + 1))
            return false;
    }
    return true;
}

bool is_sound_variable(const VariableMemory& variable, std::span<const VariableMemory> all) {
    if (variable.given) {
        if (*variable.given >= all.size()) return false;
        const VariableMemory& given = all[*variable.given];
        if (given.role != Role::Hidden || given.type() != Type::Bool) return false;
    }
    if (!variable.shape) return true;
    const Type key = variable.shape->key.value_or(Type::Int);
    return variable.shape->capacity > 0 && (key == Type::Int || key == Type::Symbol || key == Type::Agent);
}

}  // namespace

void MemoryDescription::index_fields() {
    for (std::size_t index = 0; index < states.size(); ++index) {
        StateMemory& state = states[index];
        for (MemoryField& field : state.while_active) field.index = field_count++;
        for (MemoryField& field : state.lasting) field.index = field_count++;
        for (NodeMemory& node : state.tree) {
            for (MemoryField& field : node.while_running) field.index = field_count++;
        }
        if (index != no_state && (state.has_history || !state.lasting.empty()))
            with_lasting.push_back(static_cast<StateIndex>(index));
    }
}

bool MemoryDescription::is_sound() const {
    if (states.size() <= root_state || states.size() > max_states + 2) return false;
    for (const VariableMemory& variable : variables) {
        if (!is_sound_variable(variable, variables)) return false;
    }
    std::vector<std::size_t> depths(states.size());
    for (std::size_t index = root_state; index < states.size(); ++index) {
        const StateMemory& state = states[index];
        if (state.parent >= index || (state.parent == no_state) != (index == root_state)) return false;
        depths[index] = depths[state.parent] + 1;
        if (depths[index] > deepest_saved_state || !are_sound(state.while_active) ||
            !are_sound(state.lasting, state.tree.size()) || !is_sound_forest(state.tree, states.size(), 0))
            return false;
    }
    return true;
}

std::string MemoryDescription::path(StateIndex state) const {
    if (state <= root_state) return {};
    const StateMemory& inner = states[state];
    return inner.parent == root_state ? inner.name : path(inner.parent) + "." + inner.name;
}

}  // namespace formic::runtime
