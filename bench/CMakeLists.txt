find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

# The peers are tuned for this very processor. Formic is built as it ships.
add_library(formic_bench_peers OBJECT
    peers/boost_msm.cpp peers/event_switch.cpp peers/recursive_tree.cpp peers/state_pattern.cpp peers/switch.cpp
    peers/eigen_network.cpp peers/grid_walkers.cpp peers/mixed_twin.cpp)
formic_compile_options(formic_bench_peers)
target_compile_options(formic_bench_peers PRIVATE -O3 -march=native)
target_include_directories(formic_bench_peers PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(formic_bench_peers PRIVATE Boost::headers Eigen3::Eigen)
# Boost.MSM 1.74 is not valid C++20, and includes headers that Boost has deprecated.
set_source_files_properties(peers/boost_msm.cpp PROPERTIES
    COMPILE_OPTIONS -std=c++17
    COMPILE_DEFINITIONS "BOOST_ALLOW_DEPRECATED_HEADERS;BOOST_BIND_GLOBAL_PLACEHOLDERS")
# Eigen may fuse multiplies and adds. GCC 12 warns wrongly about its own AVX-512 header.
set_source_files_properties(peers/eigen_network.cpp PROPERTIES
    COMPILE_OPTIONS "-ffp-contract=fast;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")

add_executable(formic_bench
    automata_cases.cpp battle.cpp cost_cases.cpp formic_sentry.cpp fuzzy_cases.cpp inspector_cases.cpp loading_cases.cpp
    mail_cases.cpp main.cpp network_cases.cpp race.cpp report.cpp saving_cases.cpp
    skirmish_cases.cpp speed_cases.cpp variants.cpp)
target_sources(formic_bench PRIVATE
    interval_cases.cpp thread_cases.cpp mixed/mixed_cases.cpp mixed/mixed_game.cpp mixed/twin_check.cpp
    sensing/layout.cpp sensing/sensing_cases.cpp sensing/sensing_world.cpp sensing/shape_cases.cpp)
formic_compile_options(formic_bench)
target_compile_definitions(formic_bench PRIVATE FORMIC_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(formic_bench PRIVATE formic_bench_peers formic::formic formic::automata PkgConfig::formic_runtime_deps)
pkg_check_modules(fuzzylite REQUIRED IMPORTED_TARGET fuzzylite)
target_link_libraries(formic_bench PRIVATE PkgConfig::fuzzylite)
target_include_directories(formic_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(formic_bench PRIVATE formic::inspector PkgConfig::formic_inspector_deps)
target_sources(formic_bench PRIVATE growth_cases.cpp)
target_link_libraries(formic_bench PRIVATE formic_analysis)

include(invented/invented.cmake)

if(FORMIC_BUILD_TESTS)
    add_test(NAME Bench.EveryContenderReachesTheTotals COMMAND formic_bench --runs 1 /1k)
endif()

# Each peer is compiled as it would be in a game of its own.
set_target_properties(formic_bench_peers PROPERTIES UNITY_BUILD OFF)
