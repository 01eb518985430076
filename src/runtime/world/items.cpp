#include "runtime/world/items.hpp"

#include <fmt/core.h>

#include "runtime/agents/variables.hpp"

namespace formic::runtime {
namespace {

Result<Value> accept_part(const Variable& variable, std::string_view part, const Value& value, Type type) {
    if (const auto converted = convert(value, type)) return *converted;
    return Error(fmt::format("the {} of '{}' have the type {}, not {}", part, variable.name, name_of(type),
                             name_of(value.type())));
}

}  // namespace

Items items_of(const Collection& collection) {
    Items items;
    for (std::uint32_t i = 0; i < collection.size(); ++i) {
        if (collection.shape().key) items.keys.push_back(collection.key(i));
        items.values.push_back(collection.item(i));
    }
    return items;
}

Result<LooseCollection> accept_items(const Variable& variable, const Items& items,
                                     const TickContext& context) {
    const CollectionShape& shape = variable.collection->shape;
    if (!shape.key && !items.keys.empty())
        return Error(fmt::format("'{}' is a list, which has no keys", variable.name));
    if (shape.key && items.keys.size() != items.values.size()) {
        return Error(fmt::format("the map '{}' needs a key for each value, not {} for {}", variable.name,
                                 items.keys.size(), items.values.size()));
    }
    LooseCollection loose(shape);
    Collection contents = loose.collection();
    for (std::size_t i = 0; i < items.values.size(); ++i) {
        const auto item = accept_part(variable, "items", items.values[i], shape.item);
        if (!item) return item.error();
        const auto key = shape.key ? accept_part(variable, "keys", items.keys[i], *shape.key) : Value();
        if (!key) return key.error();
        if (const auto agent = key->as<Agent>(); agent && !context.is_alive(*agent)) continue;
        if (shape.key ? contents.put(*key, *item) : contents.append(*item)) continue;
        return Error(fmt::format("'{}' has room for {}, not for {} items", variable.name, shape.capacity,
                                 items.values.size()));
    }
    if (const Status accepted = accept_collection(variable, contents); !accepted) return accepted.error();
    return loose;
}

Error wrong_call(const Variable& variable, std::string_view right_call) {
    if (variable.collection)
        return Error(
            fmt::format("'{}' is a {}; use {}", variable.name, name_of(variable.type()), right_call));
    return Error(fmt::format("'{}' has the type {}, and is no list or map; use {}", variable.name,
                             name_of(variable.type()), right_call));
}

}  // namespace formic::runtime
