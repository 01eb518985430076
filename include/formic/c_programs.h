// Part of formic.h: loading behaviours, and what they declare.
#ifndef FORMIC_C_PROGRAMS_H
#define FORMIC_C_PROGRAMS_H
// NOLINTBEGIN: this is C, and has its style.
#include "c_values.h"

#ifdef __cplusplus
extern "C" {
#endif

// Programs. Threads and worlds can share one, and a world keeps what it needs of one that is destroyed.

typedef struct formic_source_text {
    const char* name;  ///< Its ending tells the format.
    const char* text;  ///< Need not end with a zero.
    size_t bytes;
} formic_source_text;

formic_status formic_load(const char* path, formic_program* program);
/// Loads behaviours that may refer to each other. `programs` has room for `count`. It gets zeros in the
/// place of an abstract one, which is only there to be used.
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

typedef int32_t formic_when_full;
enum { FORMIC_WHEN_FULL_FAULT, FORMIC_WHEN_FULL_DROP_OLDEST, FORMIC_WHEN_FULL_DROP_LEAST,
       FORMIC_WHEN_FULL_IGNORE };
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
    const char* enumeration;
    const struct formic_reflected_type* const* parts;
    uint32_t part_count, capacity;
} formic_reflected_type;

typedef struct formic_reflected_enum {
    size_t size;
    const char* name;
    const char* const* values;
    uint32_t value_count;
} formic_reflected_enum;

typedef struct formic_reflected_value {
    size_t size;
    formic_value value;
    const char* symbol;
} formic_reflected_value;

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
    const char* initial;
    const formic_reflected_value* const* default_keys;
    const formic_reflected_value* const* default_items;
    uint32_t default_key_count, default_item_count;
    formic_when_full when_full;
    formic_bool resource;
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
    const char* const* defer;
    uint32_t defer_count;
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
    formic_bool continues;
} formic_reflected_transition;

typedef struct formic_reflected_node {
    size_t size;
    const char *kind, *code, *setting;
    const uint32_t* children;
    uint32_t child_count;
    const uint32_t *needs, *machine;  ///< Optional.
    formic_source_place place;
    const char *id, *finally, *when, *actions, *priority, *patience;
    formic_bool fall_through, memory, first_decides;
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
    const char* const* kinds;
    const formic_reflected_enum* const* enums;
    uint32_t kind_count, enum_count;
} formic_reflection;

formic_status formic_program_reflection(formic_program program, const formic_reflection** reflection);
/// The dotted path of `states[state]`, which lasts until the program is destroyed.
formic_status formic_program_state_path(formic_program program, uint32_t state, const char** path);
// NOLINTEND

#ifdef __cplusplus
}
#endif
#endif
