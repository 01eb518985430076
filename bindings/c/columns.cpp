// Inputs, variables and params, by name and through columns.
#include "conversions.hpp"
#include "hosted_world.hpp"
#include "runtime/agents/variables.hpp"
#include "runtime/world/tool_access.hpp"

using namespace formic;
using namespace formic::c;

namespace {

const detail::ColumnView& values_of(formic_column column) {
    const detail::ColumnView& view = view_of(column);
    if (is_collection(view.initial.type()))
        refuse(FORMIC_FAILED,
               "the column has lists or maps; use formic_column_items or formic_column_assign");
    return view;
}

}  // namespace

formic_status formic_population_get(formic_population population, formic_agent agent, const char* name,
                                    formic_value* value) {
    return guarded([&] {
        formic_value& read = required(value, "value");
        return about(population_of(population), agent, [&](Population& agents, Agent one) -> Status {
            const Result<Value> found = agents.get(one, required_text(name, "name"));
            if (!found) return found.error();
            read = to_c(*found);
            return {};
        });
    });
}

formic_status formic_population_holders(formic_population population, formic_agent agent,
                                        const char* resource, uint32_t* count) {
    return guarded([&] {
        uint32_t& read = required(count, "count");
        return about(population_of(population), agent, [&](Population& agents, Agent one) -> Status {
            const Result<std::size_t> found = agents.holders(one, required_text(resource, "resource"));
            if (!found) return found.error();
            read = static_cast<uint32_t>(*found);
            return {};
        });
    });
}

formic_status formic_population_set(formic_population population, formic_agent agent, const char* name,
                                    const formic_value* value) {
    return guarded([&] {
        return about(population_of(population), agent, [&](Population& agents, Agent one) {
            return agents.set(one, required_text(name, "name"), from_c(required(value, "value")));
        });
    });
}

formic_status formic_population_set_param(formic_population population, const char* name,
                                          const formic_value* value) {
    return guarded([&] {
        return status_of(idle_population(population)
                             .set_param(required_text(name, "name"), from_c(required(value, "value"))));
    });
}

formic_status formic_population_column(formic_population population, const char* name, formic_type type,
                                       formic_column* column) {
    return guarded([&] {
        Population& agents = population_of(population);
        const std::string_view variable = required_text(name, "name");
        if (type == FORMIC_TYPE_LIST || type == FORMIC_TYPE_MAP)
            refuse(FORMIC_INVALID_ARGUMENT,
                   "use formic_population_list_column or formic_population_map_column");
        const detail::ColumnView& view = value_of(runtime::find_column(agents, variable, type_from_c(type)));
        required(column, "column") = world_of(population).handle_of(view);
    });
}

formic_status formic_column_get(formic_column column, formic_agent agent, formic_value* value) {
    return guarded([&]() -> formic_status {
        const detail::ColumnView& view = values_of(column);
        formic_value& read = required(value, "value");
        if (!view.roster->holds(from_c(agent))) return report_missing_row();
        read = {to_c(view.initial.type()), {}};
        with_type(view.initial.type(), [&]<class T>(T /*type*/) {
            std::memcpy(&read.as, static_cast<const T*>(view.data) + agent.row, sizeof(T));
        });
        return FORMIC_OK;
    });
}

formic_status formic_column_set(formic_column column, formic_agent agent, const formic_value* value) {
    return guarded([&]() -> formic_status {
        const detail::ColumnView& view = values_of(column);
        const Type type = view.initial.type();
        if (!view.roster->holds(from_c(agent))) return report_missing_row();
        formic_value given = required(value, "value");
        if (given.type != to_c(type) || type == Type::Bool)
            given = to_c(converted(given, type, "the column"));
        if (type == Type::Symbol) value_of(runtime::accept_value(*view.variable, from_c(given)));
        with_type(type, [&]<class T>(T /*type*/) {
            std::memcpy(static_cast<std::byte*>(view.data) + agent.row * sizeof(T), &given.as, sizeof(T));
        });
        return FORMIC_OK;
    });
}

formic_status formic_column_span(formic_column column, void** data, uint32_t* rows) {
    return guarded([&] {
        const detail::ColumnView& view = values_of(column);
        uint32_t& count = required(rows, "rows");
        required(data, "data") = view.data;
        count = view.roster->rows;
    });
}
