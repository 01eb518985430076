// Lists and maps, by name and through columns.
#include "conversions.hpp"
#include "hosted_world.hpp"
#include "program/program_data.hpp"
#include "runtime/world/tool_access.hpp"

using namespace formic;
using namespace formic::c;

namespace {

void fill_items(const Items& items, formic_value* keys, formic_value* values, uint32_t capacity,
                uint32_t* count) {
    const auto copy = [](const Value& value) { return to_c(value); };
    fill(items.values, values, capacity, count, copy);
    if (keys != nullptr && !items.keys.empty()) fill(items.keys, keys, capacity, count, copy);
}

void look_up(formic_population population, const char* name, std::optional<Type> key, formic_type item,
             formic_column* column) {
    const detail::ColumnView& view = value_of(runtime::find_collection(
        population_of(population), required_text(name, "name"), key, type_from_c(item)));
    required(column, "column") = world_of(population).handle_of(view);
}

/// Calls `use(contents, shape)` for the agent's list or map. `outcome`, unless it is null, takes what that
/// gives.
template <class Use>
formic_status with_contents(formic_column column, formic_agent agent, formic_bool* outcome, const Use& use) {
    return guarded([&]() -> formic_status {
        const detail::ColumnView& view = view_of(column);
        if (!is_collection(view.initial.type()))
            refuse(FORMIC_FAILED,
                   "the column has no lists or maps; use formic_column_get or formic_column_set");
        if (!view.roster->holds(from_c(agent))) return report_missing_row();
        const bool done = use(detail::CollectionRef(view, from_c(agent)), view.variable->collection->shape);
        if (outcome != nullptr) *outcome = done;
        return FORMIC_OK;
    });
}

}  // namespace

formic_status formic_population_get_items(formic_population population, formic_agent agent, const char* name,
                                          formic_value* keys, formic_value* values, uint32_t capacity,
                                          uint32_t* count) {
    return guarded([&] {
        return about(population_of(population), agent, [&](Population& agents, Agent one) -> Status {
            const Result<Items> found = agents.get_items(one, required_text(name, "name"));
            if (!found) return found.error();
            fill_items(*found, keys, values, capacity, count);
            return {};
        });
    });
}

formic_status formic_population_set_items(formic_population population, formic_agent agent, const char* name,
                                          const formic_items* items) {
    return guarded([&] {
        return about(population_of(population), agent, [&](Population& agents, Agent one) {
            return agents.set_items(one, required_text(name, "name"), from_c(required(items, "items")));
        });
    });
}

formic_status formic_population_set_param_items(formic_population population, const char* name,
                                                const formic_items* items) {
    return guarded([&] {
        return status_of(idle_population(population)
                             .set_param_items(required_text(name, "name"), from_c(required(items, "items"))));
    });
}

formic_status formic_world_set_global_items(formic_world world, const char* name, const formic_items* items) {
    return guarded([&] {
        return status_of(idle_world(world).set_global_items(required_text(name, "name"),
                                                            from_c(required(items, "items"))));
    });
}

formic_status formic_world_global_items(formic_world world, const char* name, formic_value* keys,
                                        formic_value* values, uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        fill_items(value_of(world_of(world).global_items(required_text(name, "name"))), keys, values,
                   capacity, count);
    });
}

formic_status formic_population_list_column(formic_population population, const char* name, formic_type item,
                                            formic_column* column) {
    return guarded([&] { look_up(population, name, std::nullopt, item, column); });
}

formic_status formic_population_map_column(formic_population population, const char* name, formic_type key,
                                           formic_type item, formic_column* column) {
    return guarded([&] { look_up(population, name, type_from_c(key), item, column); });
}

formic_status formic_column_items(formic_column column, formic_agent agent, formic_item_span* span) {
    return with_contents(column, agent, nullptr, [&](const auto& contents, const CollectionShape& shape) {
        required(span, "span") = {contents.keys(), contents.items(), static_cast<uint32_t>(contents.size()),
                                  shape.capacity};
        return true;
    });
}

formic_status formic_column_push_back(formic_column list, formic_agent agent, const formic_value* item,
                                      formic_bool* stored) {
    return with_contents(list, agent, stored, [&](const auto& contents, const CollectionShape& shape) {
        if (shape.key) refuse(FORMIC_FAILED, "the column has maps; use formic_column_put");
        return contents.add({}, converted(required(item, "item"), shape.item, "an item"));
    });
}

formic_status formic_column_put(formic_column map, formic_agent agent, const formic_value* key,
                                const formic_value* item, formic_bool* stored) {
    return with_contents(map, agent, stored, [&](const auto& contents, const CollectionShape& shape) {
        if (!shape.key) refuse(FORMIC_FAILED, "the column has lists; use formic_column_push_back");
        const Value fitting_key = converted(required(key, "key"), *shape.key, "a key");
        return contents.add(fitting_key, converted(required(item, "item"), shape.item, "an item"));
    });
}

formic_status formic_column_assign(formic_column column, formic_agent agent, const void* keys,
                                   const void* items, uint32_t count, formic_bool* stored) {
    return with_contents(column, agent, stored, [&](const auto& contents, const CollectionShape& shape) {
        if (count > 0 && items == nullptr) refuse_null("items");
        if (count > 0 && shape.key && keys == nullptr) refuse_null("keys");
        return contents.assign(keys, items, count);
    });
}

formic_status formic_column_erase(formic_column column, formic_agent agent, const formic_value* index_or_key,
                                  formic_bool* erased) {
    return with_contents(column, agent, erased, [&](const auto& contents, const CollectionShape& shape) {
        const Value which = converted(required(index_or_key, "index_or_key"), shape.key.value_or(Type::Int),
                                      shape.key ? "a key" : "an index");
        const std::optional<std::size_t> index = shape.key ? contents.find(which) : which.bits()[0];
        return index && contents.erase(*index);
    });
}

formic_status formic_column_clear(formic_column column, formic_agent agent) {
    return formic_column_assign(column, agent, nullptr, nullptr, 0, nullptr);
}
