// Formic's C API, for C99, C++ and foreign-function interfaces. Link formic::c, or formic-c with pkg-config.
//
// A function is named after the C++ class and member that it calls, whose header says more. It writes its
// results through its last parameters, and only if it succeeds. Text is UTF-8 and ends with a zero. No
// pointer may be null unless its comment says so or its count is 0, and none is kept but a `user`.
//
// Call a world, and what belongs to it, from one thread at a time. No longjmp may leave a callback. A C++
// exception that leaves a host function faults the agents of its batch.
#ifndef FORMIC_FORMIC_H
#define FORMIC_FORMIC_H
// NOLINTBEGIN: this is C, and has its style.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
// Handles. Zeros are no handle, and one that has lapsed is refused for good.
typedef struct formic_program { uint64_t id; } formic_program;        ///< Yours to destroy.
typedef struct formic_world { uint64_t id; } formic_world;            ///< Yours to destroy.
typedef struct formic_snapshot { uint64_t id; } formic_snapshot;      ///< Yours to destroy.
typedef struct formic_watcher { uint64_t id; } formic_watcher;        ///< Yours to destroy.
typedef struct formic_population { uint64_t id; } formic_population;  ///< Lapses with its world.
typedef struct formic_column { uint64_t id; } formic_column;          ///< Lapses with its world.
typedef struct formic_state_id { uint32_t id; } formic_state_id;      ///< A state of one population.
typedef struct formic_event_id { uint32_t id; } formic_event_id;      ///< An event of one population.
typedef struct formic_task_token { uint64_t opaque[4]; } formic_task_token;  ///< Copy it freely.

// Values. With `float` and `int32_t`, these are the elements of columns and of a batch's arrays.
typedef uint8_t formic_bool;     ///< 0 or 1. Anything else counts as 1, but must not be put in a span.
typedef uint32_t formic_symbol;  ///< The same in every world. 0 is the empty symbol.
typedef struct formic_vec2 { float x, y; } formic_vec2;
typedef struct formic_vec3 { float x, y, z; } formic_vec3;
typedef struct formic_agent { uint32_t row, generation; } formic_agent;  ///< Zeros are `none`.

typedef int32_t formic_type;
enum { FORMIC_TYPE_NONE, FORMIC_TYPE_FLOAT, FORMIC_TYPE_INT, FORMIC_TYPE_BOOL, FORMIC_TYPE_VEC2,
       FORMIC_TYPE_VEC3, FORMIC_TYPE_AGENT, FORMIC_TYPE_SYMBOL };

typedef int32_t formic_agent_status;
enum { FORMIC_AGENT_DEAD, FORMIC_AGENT_RUNNING, FORMIC_AGENT_PAUSED, FORMIC_AGENT_FINISHED,
       FORMIC_AGENT_FAULTED };

typedef int32_t formic_part;
enum { FORMIC_PART_VARIABLE, FORMIC_PART_STATE, FORMIC_PART_TIMER, FORMIC_PART_TREE, FORMIC_PART_STACK,
       FORMIC_PART_SQUAD, FORMIC_PART_MAIL, FORMIC_PART_TASK, FORMIC_PART_FAULT, FORMIC_PART_BEHAVIOR };
// clang-format on

typedef int32_t formic_fate;
enum { FORMIC_FATE_KEPT, FORMIC_FATE_ADDED, FORMIC_FATE_RESET, FORMIC_FATE_DROPPED };

typedef int32_t formic_threading;
enum { FORMIC_CALLING_THREAD, FORMIC_THREAD_SAFE };

typedef int32_t formic_task_result;
enum { FORMIC_TASK_RUNNING, FORMIC_TASK_SUCCESS, FORMIC_TASK_FAILURE, FORMIC_TASK_RESTART };

/// An int is accepted where a float is wanted.
typedef struct formic_value {
    formic_type type;
    union {
        float real;
        int32_t integer;
        formic_bool boolean;
        formic_vec2 vec2;
        formic_vec3 vec3;
        formic_agent agent;
        formic_symbol symbol;
        uint32_t reserved[4];  ///< Room for a later type.
    } as;
} formic_value;

typedef struct formic_named_value {
    const char* name;
    formic_value value;
} formic_named_value;

// Errors

typedef int32_t formic_status;
enum {
    FORMIC_OK,
    FORMIC_FAILED,            ///< Such as a bad file, an unknown name, or a value that does not fit.
    FORMIC_INVALID_ARGUMENT,  ///< A null pointer, an unknown constant, or a handle of another kind or of 0.
    FORMIC_STALE_HANDLE,      ///< What it stood for has been destroyed or despawned.
    FORMIC_BUSY,              ///< The call is not allowed from inside this callback.
    FORMIC_FAULTED,           ///< The tick has run in full, and some agents have faulted.
    FORMIC_EXCEPTION          ///< Such as an exhausted heap. A world that it broke can only be destroyed.
};

typedef struct formic_diagnostic {
    const char* text;
    const char* file;       ///< Empty if the problem is in no file.
    uint32_t line, column;  ///< From 1; 0 if unknown.
    const char* source_line;
} formic_diagnostic;

/// These two describe the latest failure on this thread, and last until its next. The message is never null.
const char* formic_error_message(void);
formic_status formic_error_diagnostics(const formic_diagnostic** list, uint32_t* count);
/// The library's version, such as "0.1.0".
const char* formic_version(void);

// Programs. Threads and worlds can share one, and a world keeps what it needs of one that is destroyed.

typedef struct formic_source_text {
    const char* name;  ///< Its ending tells the format.
    const char* text;  ///< Need not end with a zero.
    size_t bytes;
} formic_source_text;

formic_status formic_load(const char* path, formic_program* program);
/// Loads behaviours that may refer to each other. `programs` has room for `count`.
formic_status formic_load_all(const char* const* paths, uint32_t count, formic_program* programs);
/// Touches no file: whatever `source` refers to must be among `others`.
formic_status formic_load_text(const formic_source_text* source, const formic_source_text* others,
                               uint32_t other_count, formic_program* program);
/// The name lasts until the program is destroyed.
formic_status formic_program_name(formic_program program, const char** name);
formic_status formic_program_destroy(formic_program program);

// Reflection: what a program declares. formic/reflection.hpp explains the fields.
//
// The program owns all of it, until it is destroyed. A struct can gain fields, so lists hold pointers, and
// Formic sets each `size` to the `sizeof` that it was built with. Text is never null. An optional number or
// type is a pointer, which is null if there is none. Items refer to each other by their indexes.

// clang-format off
typedef int32_t formic_variable_kind;
enum { FORMIC_VARIABLE_PARAM, FORMIC_VARIABLE_INPUT, FORMIC_VARIABLE_VAR, FORMIC_VARIABLE_GLOBAL,
       FORMIC_VARIABLE_FIELD };

typedef int32_t formic_transition_kind;
enum { FORMIC_TRANSITION_WHEN, FORMIC_TRANSITION_AFTER, FORMIC_TRANSITION_EVERY, FORMIC_TRANSITION_ON,
       FORMIC_TRANSITION_IMMEDIATE };
// clang-format on

typedef int32_t formic_function_kind;
enum { FORMIC_FUNCTION_QUERY, FORMIC_FUNCTION_ACTION, FORMIC_FUNCTION_TASK };

typedef int32_t formic_route_kind;
enum { FORMIC_ROUTE_TO, FORMIC_ROUTE_PUSH, FORMIC_ROUTE_POP, FORMIC_ROUTE_BACK };

typedef int32_t formic_history;
enum { FORMIC_HISTORY_NONE, FORMIC_HISTORY_SHALLOW, FORMIC_HISTORY_DEEP };

typedef struct formic_source_place {
    const char* file;
    uint32_t line, column;
} formic_source_place;

typedef struct formic_reflected_type {
    size_t size;
    const char* name;
    formic_type base;
    const char* behavior;
} formic_reflected_type;

typedef struct formic_reflected_variable {
    size_t size;
    const char* name;
    formic_variable_kind kind;
    const formic_reflected_type* type;
    formic_value default_value;
    const char* default_symbol;
    const double *min, *max;  ///< Optional.
    const char* const* renamed_from;
    uint32_t renamed_from_count;
    formic_source_place place;
} formic_reflected_variable;

typedef struct formic_reflected_event {
    size_t size;
    const char* name;
    const formic_reflected_variable* const* fields;
    uint32_t field_count;
    formic_bool emitted;
    formic_source_place place;
} formic_reflected_event;

typedef struct formic_reflected_function {
    size_t size;
    const char* name;
    formic_function_kind kind;
    const formic_reflected_type* const* arguments;
    uint32_t argument_count;
    const formic_reflected_type* result;  ///< Optional.
    formic_bool called;
    formic_source_place place;
} formic_reflected_function;

typedef struct formic_reflected_state {
    size_t size;
    const char* name;
    const uint32_t* parent;  ///< Optional.
    const uint32_t *children, *initial, *transitions;
    uint32_t child_count, initial_count, transition_count;
    const uint32_t* tree;  ///< Optional.
    formic_bool parallel, interruptible, final, failure;
    formic_history history, restores;
    const char* const* renamed_from;
    uint32_t renamed_from_count;
    formic_source_place place;
} formic_reflected_state;

typedef struct formic_reflected_route {
    size_t size;
    formic_route_kind kind;
    const uint32_t* targets;
    uint32_t target_count;
    uint32_t domain;
    const char* weight;
} formic_reflected_route;

typedef struct formic_reflected_transition {
    size_t size;
    uint32_t source;
    formic_transition_kind kind;
    const char* cause;
    const uint32_t* events;
    const formic_reflected_route* const* routes;
    uint32_t event_count, route_count;
    formic_bool force;
    formic_source_place place;
} formic_reflected_transition;

typedef struct formic_reflected_node {
    size_t size;
    const char *kind, *code, *setting;
    const uint32_t* children;
    uint32_t child_count;
    const uint32_t *needs, *machine;  ///< Optional.
    formic_source_place place;
} formic_reflected_node;

typedef struct formic_reflection {
    size_t size;
    const char *name, *members, *file;
    const char* const* files;
    const formic_reflected_variable* const* variables;
    const formic_reflected_event* const* events;
    const formic_reflected_function* const* host_functions;
    const formic_reflected_state* const* states;
    const formic_reflected_transition* const* transitions;
    const formic_reflected_node* const* nodes;
    uint32_t file_count, variable_count, event_count, host_function_count;
    uint32_t state_count, transition_count, node_count;
    formic_source_place place;
} formic_reflection;

formic_status formic_program_reflection(formic_program program, const formic_reflection** reflection);
/// The dotted path of `states[state]`, which lasts until the program is destroyed.
formic_status formic_program_state_path(formic_program program, uint32_t state, const char** path);

// Worlds
//
// A struct that begins with `size` can gain fields. Zero it, and set `size` to its `sizeof`; a size of 0
// stands for the struct as it first came out. A field that is zero, or lies beyond `size`, has its default.
// A null pointer to options gives all the defaults.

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
/// Like each call with a `capacity`, it writes at most that many, and gives the count that there is in all.
formic_status formic_world_populations(formic_world world, formic_population* list, uint32_t capacity,
                                       uint32_t* count);
formic_status formic_world_start(formic_world world);
formic_status formic_world_tick(formic_world world, double dt);
formic_status formic_world_time(formic_world world, double* seconds);
formic_status formic_world_ticks(formic_world world, uint64_t* ticks);
formic_status formic_world_transitions(formic_world world, uint64_t* transitions);
formic_status formic_world_hash(formic_world world, uint64_t* hash);
formic_status formic_world_set_global(formic_world world, const char* name, const formic_value* value);
formic_status formic_world_global(formic_world world, const char* name, formic_value* value);

formic_status formic_symbol_of(const char* text, formic_symbol* symbol);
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

/// The behaviour's name, which lasts as long as the world.
formic_status formic_population_name(formic_population population, const char** name);
/// Sets the values, then enters the initial states. `agent` may be null.
formic_status formic_population_spawn(formic_population population, const formic_named_value* values,
                                      uint32_t count, formic_agent* agent);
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

// Inputs, variables and params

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

// Host functions. A `user` must last until its world is destroyed, or its name is bound again for the version
// of the behaviour that is running.

/// One agent's run of a task.
typedef struct formic_task {
    void* data;  ///< What the run keeps. It starts as zeros, and is aligned to 8.
    formic_task_token token;
    float dt;
    /// Set it in `start`, `update` or `load` to end the run at once. `FORMIC_TASK_RESTART` counts in `load`
    /// only, and has the node start another run.
    formic_task_result result;
} formic_task;

/// It lasts for one callback. Each array has `count` elements.
typedef struct formic_batch {
    uint32_t count;
    const formic_agent* agents;
    const void* const* arguments;  ///< An array for each argument. A task has them only in `start`.
    void* results;                 ///< For a query to fill; zeros at first.
    formic_task* tasks;            ///< Null unless it is a task.
} formic_batch;

typedef void (*formic_callback)(void* user, const formic_batch* batch);

typedef struct formic_host_function {
    size_t size;
    formic_callback call;
    void* user;
    const formic_type* arguments;  ///< These and the result must be as the behaviour declares them.
    uint32_t argument_count;
    formic_type result;          ///< By default none, which makes it an action.
    formic_threading threading;  ///< By default the calling thread.
    uint32_t reserved;           ///< Leave it 0.
} formic_host_function;

typedef struct formic_task_handler {
    size_t size;
    formic_callback start;
    void* user;
    const formic_type* arguments;
    uint32_t argument_count;
    formic_threading threading;
    size_t data_bytes;                                          ///< At most 1,024.
    formic_callback update, halt, suspend, resume, save, load;  ///< Each may be null.
} formic_task_handler;

formic_status formic_population_bind_batch(formic_population population, const char* name,
                                           const formic_host_function* function);
formic_status formic_population_bind_task(formic_population population, const char* name,
                                          const formic_task_handler* handler);
/// Lets these two also take the host functions that `later` declares, and keep them for a reload.
formic_status formic_population_prepare_for(formic_population population, formic_program later);
/// From inside a callback, faults `batch->agents[index]` with this explanation. In `save`, the save fails.
formic_status formic_batch_fail(const formic_batch* batch, uint32_t index, const char* text);
/// These two end a run from any thread, at any time. They do nothing if it has ended or been halted.
formic_status formic_task_token_succeed(const formic_task_token* token);
formic_status formic_task_token_fail(const formic_task_token* token);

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

// Rolling back, saving, reloading and recording

typedef struct formic_change {
    const char *behavior, *name, *detail;
    formic_part part;
    formic_fate fate;
    uint32_t agents;
} formic_change;

/// The world owns what it points to, until its next migration. Null may be given in place of one.
typedef struct formic_migration {
    const char* message;
    const formic_change* changes;
    uint32_t change_count;
} formic_migration;

typedef struct formic_load_options {
    size_t size;
    /// Whether to drop the agents of a behaviour that the world lacks, in place of refusing the save.
    formic_bool drop_unknown_populations;
    uint8_t reserved[7];  ///< Leave it 0.
} formic_load_options;

typedef struct formic_record_options {
    size_t size;
    uint32_t keyframe_interval;  ///< In ticks. By default 600.
    int32_t detailed_rows;       ///< By default 1,024; -1 for none.
    const char* note;            ///< May be null.
} formic_record_options;

formic_status formic_snapshot_new(formic_snapshot* snapshot);
formic_status formic_snapshot_size(formic_snapshot snapshot, size_t* bytes);
formic_status formic_snapshot_destroy(formic_snapshot snapshot);
formic_status formic_world_snapshot(formic_world world, formic_snapshot into);
formic_status formic_world_restore(formic_world world, formic_snapshot snapshot);

formic_status formic_world_save(formic_world world, const char* path);
/// The world owns the data, until the next of these calls.
formic_status formic_world_save_bytes(formic_world world, const void** data, size_t* bytes);
formic_status formic_world_load(formic_world world, const char* path, formic_migration* migration);
formic_status formic_world_load_bytes(formic_world world, const void* data, size_t bytes,
                                      formic_migration* migration);
/// The same two, with options.
formic_status formic_world_load_with(formic_world world, const char* path, const formic_load_options* options,
                                     formic_migration* migration);
formic_status formic_world_load_bytes_with(formic_world world, const void* data, size_t bytes,
                                           const formic_load_options* options, formic_migration* migration);
formic_status formic_world_reload(formic_world world, const formic_program* programs, uint32_t count,
                                  formic_migration* migration);
formic_status formic_world_record(formic_world world, const char* path, const formic_record_options* options);
formic_status formic_world_stop_recording(formic_world world);

/// A watcher and its world can be destroyed in either order.
formic_status formic_watcher_new(formic_world world, formic_watcher* watcher);
/// Fails once for an edit that has errors. It writes `migration` only if it has reloaded.
formic_status formic_watcher_poll(formic_watcher watcher, formic_bool* reloaded, formic_migration* migration);
formic_status formic_watcher_destroy(formic_watcher watcher);
// NOLINTEND

#ifdef __cplusplus
}
#endif
#endif
