# A game that uses Formic. It sets neither a build type nor a C++ standard.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

if(FORMIC_URL)
    include(FetchContent)
    set(own_build_type "${CMAKE_BUILD_TYPE}")
    FetchContent_Declare(formic GIT_REPOSITORY ${FORMIC_URL} GIT_TAG main)
    FetchContent_MakeAvailable(formic)
    if(TARGET formic_cli OR FORMIC_BUILD_TESTS OR FORMIC_WARNINGS_AS_ERRORS OR NOT CMAKE_BUILD_TYPE STREQUAL own_build_type)
        message(FATAL_ERROR "Formic brought its own tools or settings into the game")
    endif()
else()
    find_package(formic 0.1 REQUIRED)
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE formic::formic)

add_executable(runtime_alone runtime_alone.cpp)
target_link_libraries(runtime_alone PRIVATE formic::runtime)

if(WITH_EVERY_PART)
    find_package(formic 0.1 REQUIRED COMPONENTS automata inspector lua tune)
    add_executable(every_part every_part.cpp)
    target_link_libraries(every_part PRIVATE formic::automata formic::inspector formic::lua formic::tune)
endif()
