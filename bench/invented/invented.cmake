# Runs the generator, and adds the invented machines to formic_bench.
set(FORMIC_INVENTED_SEED 1 CACHE STRING "The seed of the benchmarks' invented machines")
set(FORMIC_INVENTED_LEAVES "8;32;128" CACHE STRING "How many leaves each invented machine has")
set(FORMIC_INVENTED_AGENTS "30;1000;100000" CACHE STRING "The sizes of the crowds that run the invented machines")

add_executable(formic_bench_invent
    invented/generator/invent.cpp invented/generator/main.cpp invented/generator/write_cpp.cpp
    invented/generator/write_yaml.cpp)
formic_compile_options(formic_bench_invent)
formic_optimize_lightly(formic_bench_invent)
target_include_directories(formic_bench_invent PRIVATE .)
target_link_libraries(formic_bench_invent PRIVATE PkgConfig::formic_runtime_deps)

set(invented_dir ${CMAKE_CURRENT_BINARY_DIR}/invented)
file(MAKE_DIRECTORY ${invented_dir})
list(TRANSFORM FORMIC_INVENTED_LEAVES REPLACE ".+" "${invented_dir}/machine\\0.yaml" OUTPUT_VARIABLE invented_behaviors)
add_custom_command(
    OUTPUT ${invented_dir}/machines.cpp ${invented_behaviors}
    COMMAND formic_bench_invent ${invented_dir} ${FORMIC_INVENTED_SEED} ${FORMIC_INVENTED_LEAVES}
    DEPENDS formic_bench_invent
    VERBATIM)

# It is compiled as the other peers are. The linter is not told of it, as it does not exist before a build.
add_library(formic_bench_machines OBJECT ${invented_dir}/machines.cpp)
formic_compile_options(formic_bench_machines)
target_compile_options(formic_bench_machines PRIVATE -O3 -march=native)
target_include_directories(formic_bench_machines PRIVATE .)
set_target_properties(formic_bench_machines PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

list(JOIN FORMIC_INVENTED_AGENTS "," invented_agents)
target_sources(formic_bench PRIVATE invented/formic_crowd.cpp invented/invented_cases.cpp)
target_compile_definitions(formic_bench PRIVATE
    FORMIC_INVENTED_DIR="${invented_dir}" FORMIC_INVENTED_AGENTS=${invented_agents})
target_link_libraries(formic_bench PRIVATE formic_bench_machines)
