// Part of formic.h: worlds, their agents and data, and what they report.
#ifndef FORMIC_C_WORLDS_H
#define FORMIC_C_WORLDS_H
// NOLINTBEGIN: this is C, and has its style.
#include "c_values.h"

#ifdef __cplusplus
extern "C" {
#endif

// Worlds

typedef void (*formic_job)(void* context, uint32_t index);

typedef struct formic_executor {
    /// Calls `job(context, i)` for each `i` below `count`, on any threads, and returns when all are done.
    void (*run)(void* user, uint32_t count, formic_job job, void* context);
    void* user;
} formic_executor;

/// Any of the world's threads may call these, and they cannot call Formic.
typedef struct formic_allocator {
    /// Null, or memory that is not aligned, means no room. Within a tick that is fatal.
    void* (*allocate)(void* user, size_t bytes, size_t alignment);
    void (*deallocate)(void* user, void* memory, size_t bytes, size_t alignment);
    void* user;
} formic_allocator;

typedef struct formic_world_options {
    size_t size;
    uint64_t seed;
    uint32_t threads;            ///< Counting the caller's; at most 256. By default 1.
    formic_executor executor;    ///< By default a pool of the world's own.
    formic_allocator allocator;  ///< By default the heap.
} formic_world_options;

formic_status formic_world_new(const formic_world_options* options, formic_world* world);
formic_status formic_world_destroy(formic_world world);
formic_status formic_world_add(formic_world world, formic_program program, formic_population* population);
formic_status formic_world_find(formic_world world, const char* behavior, formic_population* population);
formic_status formic_world_find_by_agent(formic_world world, formic_agent agent,
                                         formic_population* population);
/// Gives 0 for an agent that is not alive.
formic_status formic_world_user_value(formic_world world, formic_agent agent, uint64_t* value);
/// Like each call with a `capacity`, it writes at most that many, and gives the count that there is in all.
formic_status formic_world_populations(formic_world world, formic_population* list, uint32_t capacity,
                                       uint32_t* count);
formic_status formic_world_start(formic_world world);
formic_status formic_world_tick(formic_world world, double dt);
formic_status formic_world_time(formic_world world, double* seconds);
formic_status formic_world_now(formic_world world, formic_moment* now);
formic_status formic_world_ticks(formic_world world, uint64_t* ticks);
formic_status formic_world_transitions(formic_world world, uint64_t* transitions);
formic_status formic_world_hash(formic_world world, uint64_t* hash);
formic_status formic_world_set_global(formic_world world, const char* name, const formic_value* value);
formic_status formic_world_global(formic_world world, const char* name, formic_value* value);
formic_status formic_world_set_global_items(formic_world world, const char* name, const formic_items* items);
/// As `formic_population_get_items`.
formic_status formic_world_global_items(formic_world world, const char* name, formic_value* keys,
                                        formic_value* values, uint32_t capacity, uint32_t* count);

/// As `formic_symbol_of`, with the text remembered.
formic_status formic_world_symbol(formic_world world, const char* text, formic_symbol* symbol);
/// Empty for a symbol that the world does not know. The text lasts as long as the world.
formic_status formic_world_text(formic_world world, formic_symbol symbol, const char** text);

formic_status formic_world_join(formic_world world, formic_agent member, formic_agent leader);
formic_status formic_world_leave(formic_world world, formic_agent member);
formic_status formic_world_leader(formic_world world, formic_agent member, formic_agent* leader);
/// By slot, with `none` in a slot that is free.
formic_status formic_world_members(formic_world world, formic_agent leader, formic_agent* list,
                                   uint32_t capacity, uint32_t* count);

// Agents

typedef struct formic_spawn_options {
    size_t size;
    uint64_t user_value;
    const formic_named_items* items;  ///< For lists and maps.
    uint32_t item_count;
    uint32_t reserved;  ///< Leave it 0.
} formic_spawn_options;

/// The behaviour's name, which lasts as long as the world.
formic_status formic_population_name(formic_population population, const char** name);
/// Sets the values, then enters the initial states. `agent` may be null.
formic_status formic_population_spawn(formic_population population, const formic_named_value* values,
                                      uint32_t count, formic_agent* agent);
/// The same, with options.
formic_status formic_population_spawn_with(formic_population population, const formic_named_value* values,
                                           uint32_t count, const formic_spawn_options* options,
                                           formic_agent* agent);
/// Adds agents that `formic_world_start`, or the next tick, enters. `agents` is null or has room for `count`.
formic_status formic_population_create(formic_population population, uint32_t count, formic_agent* agents);
formic_status formic_population_despawn(formic_population population, formic_agent agent);
/// Exits its states and enters the initial ones, even if it has faulted or finished. It keeps its data.
formic_status formic_population_restart(formic_population population, formic_agent agent);
formic_status formic_population_reserve(formic_population population, uint32_t count);
formic_status formic_population_size(formic_population population, uint32_t* size);
formic_status formic_population_alive(formic_population population, formic_agent agent, formic_bool* alive);
/// Gives `none` for a free row.
formic_status formic_population_agent_at(formic_population population, uint32_t row, formic_agent* agent);
formic_status formic_population_status(formic_population population, formic_agent agent,
                                       formic_agent_status* status);
formic_status formic_population_set_paused(formic_population population, formic_agent agent,
                                           formic_bool paused);
formic_status formic_population_set_tick_interval(formic_population population, formic_agent agent,
                                                  uint32_t interval);
formic_status formic_population_set_user_value(formic_population population, formic_agent agent,
                                               uint64_t value);
/// Gives 0 for an agent that is not alive.
formic_status formic_population_user_value(formic_population population, formic_agent agent, uint64_t* value);

// Inputs, variables and params

/// How many claims held one of the agent's resources when the latest tick ended. Its capacity is a param.
formic_status formic_population_holders(formic_population population, formic_agent agent,
                                        const char* resource, uint32_t* count);
formic_status formic_population_get(formic_population population, formic_agent agent, const char* name,
                                    formic_value* value);
formic_status formic_population_set(formic_population population, formic_agent agent, const char* name,
                                    const formic_value* value);
formic_status formic_population_set_param(formic_population population, const char* name,
                                          const formic_value* value);
/// Fails unless the input or variable has this type. Look it up once, and keep it.
formic_status formic_population_column(formic_population population, const char* name, formic_type type,
                                       formic_column* column);
formic_status formic_column_get(formic_column column, formic_agent agent, formic_value* value);
formic_status formic_column_set(formic_column column, formic_agent agent, const formic_value* value);
/// Every row, free ones too. It lasts until agents are added or reserved, by the host or by a behaviour, or
/// the world is restored, loaded, reloaded or destroyed.
formic_status formic_column_span(formic_column column, void** data, uint32_t* rows);

// Lists and maps

/// One agent's list or map in place. It lasts as a column's span does, and until an agent is despawned.
typedef struct formic_item_span {
    const void* keys;  ///< Of a map, the oldest first. Null for a list.
    void* items;
    uint32_t size, capacity;
} formic_item_span;

/// `keys` may be null. Nothing is written to it for a list.
formic_status formic_population_get_items(formic_population population, formic_agent agent, const char* name,
                                          formic_value* keys, formic_value* values, uint32_t capacity,
                                          uint32_t* count);
formic_status formic_population_set_items(formic_population population, formic_agent agent, const char* name,
                                          const formic_items* items);
formic_status formic_population_set_param_items(formic_population population, const char* name,
                                                const formic_items* items);
/// These two fail unless the input or variable has these types. Their columns are for the calls below.
formic_status formic_population_list_column(formic_population population, const char* name, formic_type item,
                                            formic_column* column);
formic_status formic_population_map_column(formic_population population, const char* name, formic_type key,
                                           formic_type item, formic_column* column);
formic_status formic_column_items(formic_column column, formic_agent agent, formic_item_span* span);
/// These three do as `when_full` says, and set `stored` to whether nothing was left out. It may be null.
formic_status formic_column_push_back(formic_column list, formic_agent agent, const formic_value* item,
                                      formic_bool* stored);
formic_status formic_column_put(formic_column map, formic_agent agent, const formic_value* key,
                                const formic_value* item, formic_bool* stored);
/// The arrays have the column's types. A list takes no `keys`.
formic_status formic_column_assign(formic_column column, formic_agent agent, const void* keys,
                                   const void* items, uint32_t count, formic_bool* stored);
/// Removes the item of a list at an index, or a key of a map. `erased`, which may be null, says if there was
/// one.
formic_status formic_column_erase(formic_column column, formic_agent agent, const formic_value* index_or_key,
                                  formic_bool* erased);
formic_status formic_column_clear(formic_column column, formic_agent agent);

// States

formic_status formic_population_state(formic_population population, const char* name, formic_state_id* state);
/// The dotted path, which lasts as long as the world.
formic_status formic_population_path(formic_population population, formic_state_id state, const char** path);
/// Gives 0 for an agent that is not alive.
formic_status formic_population_is_in(formic_population population, formic_agent agent, formic_state_id state,
                                      formic_bool* is_in);
formic_status formic_population_active_states(formic_population population, formic_agent agent,
                                              formic_state_id* list, uint32_t capacity, uint32_t* count);
formic_status formic_population_count_in(formic_population population, formic_state_id state,
                                         uint32_t* count);

// Messages

typedef struct formic_send_options {
    size_t size;
    formic_agent sender;  ///< By default `none`.
    double delay;         ///< In seconds.
} formic_send_options;

formic_status formic_population_event(formic_population population, const char* name, formic_event_id* event);
formic_status formic_population_send(formic_population population, formic_agent to, formic_event_id event,
                                     const formic_named_value* fields, uint32_t count,
                                     const formic_send_options* options);
formic_status formic_population_broadcast(formic_population population, formic_event_id event,
                                          const formic_named_value* fields, uint32_t count,
                                          const formic_send_options* options);
formic_status formic_population_cancel(formic_population population, formic_agent to, formic_event_id event);

// Reports. The world owns each list, and all that it points to, until its next tick.

typedef struct formic_emission {
    formic_agent agent;
    const char* event;
    const formic_named_value* fields;
    uint32_t field_count;
} formic_emission;

typedef struct formic_log_line {
    formic_agent agent;
    double time;
    const char* text;
} formic_log_line;

typedef struct formic_fault {
    formic_agent agent;
    formic_state_id state;
    formic_diagnostic diagnostic;
} formic_fault;

typedef struct formic_trace_entry {
    formic_agent agent;
    formic_state_id from, to;
    double time;
    const char* cause;
} formic_trace_entry;

typedef struct formic_dropped_message {
    const char* event;
    formic_agent sender, receiver;
    double time;
    const char* reason;
} formic_dropped_message;

formic_status formic_world_emitted(formic_world world, const formic_emission** list, uint32_t* count);
formic_status formic_world_logged(formic_world world, const formic_log_line** list, uint32_t* count);
formic_status formic_world_faults(formic_world world, const formic_fault** list, uint32_t* count);
/// Tracing is off at first. It fills `trace` and `dropped`.
formic_status formic_world_set_tracing(formic_world world, formic_bool enabled);
formic_status formic_world_trace(formic_world world, const formic_trace_entry** list, uint32_t* count);
formic_status formic_world_dropped(formic_world world, const formic_dropped_message** list, uint32_t* count);
// NOLINTEND

#ifdef __cplusplus
}
#endif
#endif
