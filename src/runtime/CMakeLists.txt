target_sources(formic_runtime PRIVATE
    agents/agent_table.cpp agents/block.cpp agents/tasks.cpp agents/events.cpp agents/globals.cpp agents/pacing.cpp
    agents/storage.cpp agents/turns.cpp agents/variables.cpp interpret/calls.cpp interpret/collections.cpp
    interpret/configuration.cpp interpret/dispatcher.cpp
    interpret/evaluator.cpp interpret/interpreter.cpp interpret/patched_trees.cpp
    interpret/loops.cpp interpret/paired_loop.cpp interpret/row_groups.cpp interpret/set_lister.cpp interpret/stepper.cpp
    interpret/task_runner.cpp interpret/tree_choices.cpp interpret/tree_decorators.cpp interpret/tree_driver.cpp
    interpret/tree_interrupts.cpp interpret/tree_leaves.cpp interpret/tree_nodes.cpp
    link/change_finder.cpp link/row_plans.cpp
    link/event_kernels.cpp link/instruction_emitter.cpp link/remote_kernels.cpp
    link/kernels/compute.cpp link/kernels/kernels.cpp link/linker.cpp link/uniforms.cpp mail/broadcasts.cpp
    mail/cancellations.cpp mail/exact_mail.cpp mail/mailroom.cpp mail/pigeonholes.cpp
    mail/post_office.cpp memory/buffer.cpp memory/split.cpp
    social/claims.cpp social/kind_populations.cpp social/point_grid.cpp social/point_scans.cpp
    social/point_tree.cpp social/reductions.cpp
    social/spatial_index.cpp social/squads.cpp world/block_scheduler.cpp world/committer.cpp world/connections.cpp
    world/collections.cpp world/host_data.cpp world/items.cpp
    world/host_functions.cpp world/host_messages.cpp world/population.cpp world/population_handles.cpp
    world/population_runner.cpp world/reports.cpp world/simulation.cpp world/spawning.cpp world/thread_pool.cpp
    world/value_text.cpp world/world.cpp)

# As one unit, this room would take too long after an edit.
set_source_files_properties(world/connections.cpp world/host_messages.cpp world/population.cpp
    world/collections.cpp world/host_data.cpp world/items.cpp
    world/population_handles.cpp world/value_text.cpp world/world.cpp
    TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP public_classes)

set_source_files_properties(social/point_scans.cpp TARGET_DIRECTORY formic_runtime
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Kernels see a column as words or as floats, whichever the operation needs.
target_compile_options(formic_runtime PRIVATE -fno-strict-aliasing)
# GCC would copy a small struct with wide loads right after writing it field by field, which stalls.
target_compile_options(formic_runtime PRIVATE -fno-tree-slp-vectorize)
set_source_files_properties(link/kernels/compute.cpp link/kernels/kernels.cpp TARGET_DIRECTORY formic_runtime
    PROPERTIES COMPILE_OPTIONS -ftree-slp-vectorize)
# Under the sanitizers, the runtime wins back the time that optimising it takes.
target_compile_options(formic_runtime PRIVATE $<$<CONFIG:Sanitize>:-O1>
    $<$<AND:$<CONFIG:Sanitize>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)
