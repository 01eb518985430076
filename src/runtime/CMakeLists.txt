target_sources(formic_runtime PRIVATE
    block.cpp buffer.cpp crowd.cpp emitter.cpp evaluator.cpp globals.cpp hash.cpp kernels/kernels.cpp linker.cpp
    machine.cpp population.cpp program_data.cpp simulation.cpp storage.cpp thread_pool.cpp uniforms.cpp
    variables.cpp world.cpp)

# Kernels see a column as words or as floats, whichever the operation needs.
target_compile_options(formic_runtime PRIVATE -fno-strict-aliasing)
# GCC would copy a small struct with wide loads right after writing it field by field, which stalls.
set_source_files_properties(evaluator.cpp machine.cpp TARGET_DIRECTORY formic_runtime
    PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
