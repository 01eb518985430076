// Programs that are built already rely on these numbers, so none of them may change.
#include "checks.h"

#define ENDS_AT(type, field, end) CHECK(offsetof(type, field) + sizeof(((type*)0)->field) == (end))

static void check_constants(void) {
    CHECK(FORMIC_TYPE_NONE == 0 && FORMIC_TYPE_FLOAT == 1 && FORMIC_TYPE_SYMBOL == 7);
    CHECK(FORMIC_TYPE_MOMENT == 8 && FORMIC_TYPE_LIST == 9 && FORMIC_TYPE_MAP == 10);
    CHECK(FORMIC_WHEN_FULL_FAULT == 0 && FORMIC_WHEN_FULL_IGNORE == 3);
    CHECK(FORMIC_AGENT_DEAD == 0 && FORMIC_AGENT_FAULTED == 4);
    CHECK(FORMIC_PART_VARIABLE == 0 && FORMIC_PART_SQUAD == 5 && FORMIC_PART_BEHAVIOR == 9);
    CHECK(FORMIC_FATE_KEPT == 0 && FORMIC_FATE_DROPPED == 3);
    CHECK(FORMIC_CALLING_THREAD == 0 && FORMIC_THREAD_SAFE == 1);
    CHECK(FORMIC_TASK_RUNNING == 0 && FORMIC_TASK_FAILURE == 2 && FORMIC_TASK_RESTART == 3);
    CHECK(FORMIC_VARIABLE_PARAM == 0 && FORMIC_VARIABLE_FIELD == 4);
    CHECK(FORMIC_TRANSITION_WHEN == 0 && FORMIC_TRANSITION_IMMEDIATE == 4);
    CHECK(FORMIC_FUNCTION_QUERY == 0 && FORMIC_FUNCTION_TASK == 2);
    CHECK(FORMIC_ROUTE_TO == 0 && FORMIC_ROUTE_BACK == 3);
    CHECK(FORMIC_HISTORY_NONE == 0 && FORMIC_HISTORY_DEEP == 2);
    CHECK(FORMIC_OK == 0 && FORMIC_STALE_HANDLE == 3 && FORMIC_EXCEPTION == 6);
}

// These lie in arrays, in other structs or in the caller's memory, and cannot grow.
static void check_fixed_structs(void) {
    CHECK(sizeof(formic_value) == 20 && sizeof(formic_named_value) == 32);
    CHECK(sizeof(formic_task_token) == 32 && sizeof(formic_task) == 48);
    CHECK(sizeof(formic_executor) == 16 && sizeof(formic_allocator) == 24);
    CHECK(sizeof(formic_source_text) == 24 && sizeof(formic_diagnostic) == 32);
    CHECK(sizeof(formic_emission) == 32 && sizeof(formic_log_line) == 24 && sizeof(formic_fault) == 48);
    CHECK(sizeof(formic_trace_entry) == 32 && sizeof(formic_dropped_message) == 40);
    CHECK(sizeof(formic_change) == 40 && sizeof(formic_migration) == 24);
    CHECK(sizeof(formic_loaded_group) == 48);
    CHECK(sizeof(formic_source_place) == 16);
    CHECK(sizeof(formic_items) == 24 && sizeof(formic_named_items) == 32 && sizeof(formic_item_span) == 24);
}

// These can gain fields after the one that first ended them.
static void check_growing_structs(void) {
    ENDS_AT(formic_world_options, allocator, 64);
    ENDS_AT(formic_send_options, delay, 24);
    ENDS_AT(formic_spawn_options, reserved, 32);
    ENDS_AT(formic_load_options, reserved, 16);
    ENDS_AT(formic_group_options, reserved, 24);
    ENDS_AT(formic_record_options, note, 24);
    ENDS_AT(formic_host_function, reserved, 48);
    ENDS_AT(formic_host_function, reserved_too, 56);
    ENDS_AT(formic_task_handler, load, 96);
    ENDS_AT(formic_batch, tasks, 40);
    ENDS_AT(formic_reflected_type, behavior, 32);
    ENDS_AT(formic_reflected_enum, value_count, 28);
    ENDS_AT(formic_reflected_value, symbol, 40);
    ENDS_AT(formic_reflected_variable, place, 112);
    ENDS_AT(formic_reflected_event, place, 48);
    ENDS_AT(formic_reflected_function, place, 72);
    ENDS_AT(formic_reflected_state, place, 120);
    ENDS_AT(formic_reflected_route, weight, 40);
    ENDS_AT(formic_reflected_transition, place, 72);
    ENDS_AT(formic_reflected_node, place, 80);
    ENDS_AT(formic_reflection, place, 136);
}

int main(void) {
    check_constants();
    if (sizeof(void*) != 8) return 0;  // The sizes are those of 64-bit platforms.
    check_fixed_structs();
    check_growing_structs();
    return 0;
}
