// Part of formic.h: handles, values and errors.
#ifndef FORMIC_C_VALUES_H
#define FORMIC_C_VALUES_H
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
typedef struct formic_moment { uint32_t low, high; } formic_moment;      ///< Opaque. Zeros are `never`.

typedef int32_t formic_type;
enum { FORMIC_TYPE_NONE, FORMIC_TYPE_FLOAT, FORMIC_TYPE_INT, FORMIC_TYPE_BOOL, FORMIC_TYPE_VEC2,
       FORMIC_TYPE_VEC3, FORMIC_TYPE_AGENT, FORMIC_TYPE_SYMBOL, FORMIC_TYPE_MOMENT, FORMIC_TYPE_LIST,
       FORMIC_TYPE_MAP };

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

/// An int is accepted where a float is wanted. An enum is a symbol. None is a list or a map.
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
        formic_moment moment;
        uint32_t reserved[4];  ///< Room for a later type.
    } as;
} formic_value;

typedef struct formic_named_value {
    const char* name;
    formic_value value;
} formic_named_value;

/// The contents for a list or a map.
typedef struct formic_items {
    const formic_value* keys;  ///< One for each value of a map. Null for a list.
    const formic_value* values;
    uint32_t count;
} formic_items;

typedef struct formic_named_items {
    const char* name;
    formic_items items;
} formic_named_items;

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

// Symbols and moments need no world.

formic_status formic_symbol_of(const char* text, formic_symbol* symbol);
/// The moment at this `formic_world_time`. One that is negative or NaN gives `never`.
formic_status formic_moment_at(double seconds, formic_moment* moment);
/// Minus infinity for `never`.
formic_status formic_moment_seconds(formic_moment moment, double* seconds);
// NOLINTEND

#ifdef __cplusplus
}
#endif
#endif
