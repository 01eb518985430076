#include "record/recorded_items.hpp"

#include <algorithm>

#include "save/saved_world.hpp"

namespace formic::runtime {

bool is_sound(const Items& items) {
    const auto is_possible = [](const Value& value) {
        return is_handle(value.as<Agent>().value_or(Agent{}));
    };
    return (items.keys.empty() || items.keys.size() == items.values.size()) &&
           std::ranges::all_of(items.keys, is_possible) && std::ranges::all_of(items.values, is_possible);
}

void put_items(Collection collection, const Items& items, const TickContext& context) {
    const CollectionShape& shape = collection.shape();
    collection.clear();
    for (std::size_t i = 0; i < items.values.size(); ++i) {
        const auto key = items.keys.empty() ? std::nullopt : std::optional(items.keys[i].type());
        const auto item = convert(items.values[i], shape.item);
        if (!item || key != shape.key) continue;
        if (!(key ? collection.put(items.keys[i], *item) : collection.append(*item))) break;
    }
    context.forget_dead_keys(collection);
}

}  // namespace formic::runtime
