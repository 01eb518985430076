// Part of formic.h: the queries, actions and tasks that the game supplies.
#ifndef FORMIC_C_HOST_FUNCTIONS_H
#define FORMIC_C_HOST_FUNCTIONS_H
// NOLINTBEGIN: this is C, and has its style.
#include "c_values.h"

#ifdef __cplusplus
extern "C" {
#endif

// A `user` must last until its world is destroyed, or its name is bound again for the version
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
    void* results;                 ///< For a query to fill; zeros at first. Null if it gives lists.
    formic_task* tasks;            ///< Null unless it is a task.
    uint32_t result_capacity;      ///< Of each list, if it is a query that gives lists.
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
    formic_type result_item;     ///< If `result` is a list.
    uint32_t reserved_too;       ///< Leave it 0.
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
/// From inside a query, gives `batch->agents[index]` its list, as an array of the item's type. More items
/// than `result_capacity` fail, and fault that agent.
formic_status formic_batch_assign(const formic_batch* batch, uint32_t index, const void* items,
                                  uint32_t count);
/// From inside a callback, faults `batch->agents[index]` with this explanation. In `save`, the save fails.
formic_status formic_batch_fail(const formic_batch* batch, uint32_t index, const char* text);
/// From `start`, `update` or `load` of a task that declares `returns`, ends the run of `batch->agents[index]`
/// with this value. A node that assigns the value faults its agent if that is missing or of another type.
formic_status formic_batch_succeed_with(const formic_batch* batch, uint32_t index, const formic_value* value);
/// These three end a run from any thread, at any time. They do nothing if it has ended or been halted.
formic_status formic_task_token_succeed(const formic_task_token* token);
formic_status formic_task_token_succeed_with(const formic_task_token* token, const formic_value* value);
formic_status formic_task_token_fail(const formic_task_token* token);
// NOLINTEND

#ifdef __cplusplus
}
#endif
#endif
