// The lists and maps of generated behaviours.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.hpp"
#include "property/dice.hpp"

namespace formic::property {

struct Store {
    std::string name;  ///< Or the code that gives it.
    char key = '\0';   ///< The sort of a map's keys.
    char item = 'f';
    std::size_t capacity = 0;
    std::string_view when_full;  ///< Empty if that faults.
    Role role = Role::Hidden;    ///< `Hidden` for a local.
    bool read_only = false;

    [[nodiscard]] bool is_map() const { return key != '\0'; }
    [[nodiscard]] bool is_changeable() const { return !read_only; }
    [[nodiscard]] bool has_types_of(const Store& other) const {
        return key == other.key && item == other.item;
    }
    [[nodiscard]] std::string type(bool with_capacity = true) const;
};

/// A name is the first letter of its role, then `L` and the sort of the items, or `M` and those of the keys
/// and the items. Each type has a var.
std::vector<Store> roll_stores(Dice& dice);

/// The host queries that give lists. The name of each is a pattern for a call.
std::span<const Store> list_queries();

}  // namespace formic::property
