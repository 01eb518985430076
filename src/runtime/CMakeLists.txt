target_sources(formic_runtime PRIVATE
    block.cpp buffer.cpp cancellations.cpp committer.cpp configuration.cpp connections.cpp crowd.cpp dispatcher.cpp
    emitter.cpp evaluator.cpp front.cpp globals.cpp hash.cpp host_messages.cpp kernels/kernels.cpp letters.cpp linker.cpp
    machine.cpp mailroom.cpp pacing.cpp perception.cpp population.cpp post_office.cpp program_data.cpp
    reductions.cpp reports.cpp simulation.cpp spatial_index.cpp split.cpp squads.cpp stepper.cpp storage.cpp
    task_runner.cpp thread_pool.cpp tree_driver.cpp uniforms.cpp value_text.cpp variables.cpp
    witness.cpp world.cpp
    saving/capture.cpp saving/machine_reader.cpp saving/matching.cpp saving/migration.cpp saving/outline.cpp
    saving/parcels.cpp saving/placement.cpp saving/rebuild.cpp saving/recorder.cpp saving/saved_tasks.cpp
    saving/saved_variables.cpp saving/saved_world.cpp saving/shadow.cpp saving/survey.cpp saving/world_saving.cpp)

# Kernels see a column as words or as floats, whichever the operation needs.
target_compile_options(formic_runtime PRIVATE -fno-strict-aliasing)
# GCC would copy a small struct with wide loads right after writing it field by field, which stalls.
target_compile_options(formic_runtime PRIVATE -fno-tree-slp-vectorize)
set_source_files_properties(kernels/kernels.cpp TARGET_DIRECTORY formic_runtime
    PROPERTIES COMPILE_OPTIONS -ftree-slp-vectorize)
# Under the sanitizers, the runtime wins back the time that optimising it takes.
target_compile_options(formic_runtime PRIVATE $<$<CONFIG:Sanitize>:-O1>
    $<$<AND:$<CONFIG:Sanitize>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)
