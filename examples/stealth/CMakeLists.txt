# CMakeLists.txt
cmake_minimum_required(VERSION 3.25)
project(stealth LANGUAGES CXX)
find_package(formic REQUIRED)
add_executable(stealth main.cpp)
target_link_libraries(stealth PRIVATE formic::formic)
