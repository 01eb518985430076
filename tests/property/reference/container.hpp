// A list or a map, as docs/collections.md has them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "model/behavior.hpp"

namespace formic::reference {

struct Container {
    /// With the variable's default in it.
    static Container of(const model::Variable& variable);

    [[nodiscard]] bool is_map() const { return type->type == Type::Map; }
    [[nodiscard]] bool is_full() const { return items.size() == type->capacity; }
    /// The items of a list, or the keys of a map.
    [[nodiscard]] const std::vector<Value>& elements() const { return is_map() ? keys : items; }
    [[nodiscard]] const model::TypeName& element_type() const { return type->parts.front(); }
    [[nodiscard]] const model::TypeName& item_type() const { return type->parts.back(); }
    [[nodiscard]] std::optional<std::size_t> find(const Value& element) const;

    /// At the end, as `when_full` says. False if that is a fault. A list ignores the key.
    [[nodiscard]] bool add(const Value& key, const Value& item);
    [[nodiscard]] bool would_drop_more_than(const Value& item) const;
    void remove_at(std::size_t index);
    void clear();
    /// Counts the keys that it has removed.
    std::size_t forget_agents(const std::function<bool(Agent)>& is_gone);

    const model::TypeName* type = nullptr;
    WhenFull when_full = WhenFull::Fault;
    std::vector<Value> keys;
    std::vector<Value> items;
};

/// By the index of their variable.
using Containers = std::map<std::size_t, Container>;

/// For an enum, its first value.
Value zero_of(const model::TypeName& type);

}  // namespace formic::reference
