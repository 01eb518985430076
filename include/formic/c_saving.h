// Part of formic.h: rolling back, saving, reloading and recording.
#ifndef FORMIC_C_SAVING_H
#define FORMIC_C_SAVING_H
// NOLINTBEGIN: this is C, and has its style.
#include "c_values.h"

#ifdef __cplusplus
extern "C" {
#endif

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

typedef struct formic_group_options {
    size_t size;
    /// Who the `outsiders` of `formic_world_save_group` are now, in the same order. One that is gone is none.
    const formic_agent* outsiders;
    uint32_t outsider_count;
    /// Whether the agents get new random numbers, in place of going on with their own.
    formic_bool reseed;
    formic_bool drop_unknown_populations;
    uint8_t reserved[2];  ///< Leave it 0.
} formic_group_options;

/// The world owns what it points to, until its next migration.
typedef struct formic_loaded_group {
    /// The new handles, in the order in which the agents were saved. One that was dropped is none.
    const formic_agent* agents;
    const formic_agent* before;  ///< The handles that they had then.
    uint32_t count;
    formic_migration migration;
} formic_loaded_group;

typedef struct formic_record_options {
    size_t size;
    uint32_t keyframe_interval;  ///< In ticks. By default 600.
    int32_t detailed_rows;       ///< By default 16; -1 for none.
    const char* note;            ///< May be null.
} formic_record_options;

formic_status formic_snapshot_new(formic_snapshot* snapshot);
formic_status formic_snapshot_size(formic_snapshot snapshot, size_t* bytes);
formic_status formic_snapshot_destroy(formic_snapshot snapshot);
formic_status formic_world_snapshot(formic_world world, formic_snapshot into);
formic_status formic_world_restore(formic_world world, formic_snapshot snapshot);

formic_status formic_world_save(formic_world world, const char* path);
/// The world owns the data, until the next of these calls or of `formic_world_save_group`.
formic_status formic_world_save_bytes(formic_world world, const void** data, size_t* bytes);
formic_status formic_world_load(formic_world world, const char* path, formic_migration* migration);
formic_status formic_world_load_bytes(formic_world world, const void* data, size_t bytes,
                                      formic_migration* migration);
/// The same two, with options.
formic_status formic_world_load_with(formic_world world, const char* path, const formic_load_options* options,
                                     formic_migration* migration);
formic_status formic_world_load_bytes_with(formic_world world, const void* data, size_t bytes,
                                           const formic_load_options* options, formic_migration* migration);

/// The world owns the data, until the next of these calls or of `formic_world_save_bytes`.
formic_status formic_world_save_group(formic_world world, const formic_agent* agents, uint32_t count,
                                      const formic_agent* outsiders, uint32_t outsider_count,
                                      const void** data, size_t* bytes);
formic_status formic_world_remove_group(formic_world world, const formic_agent* agents, uint32_t count);
/// `options` and `loaded` may be null.
formic_status formic_world_load_group(formic_world world, const void* data, size_t bytes,
                                      const formic_group_options* options, formic_loaded_group* loaded);
/// For a task's `load`: what a handle in the task's data has become.
formic_status formic_world_relocated(formic_world world, formic_agent saved, formic_agent* agent);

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
