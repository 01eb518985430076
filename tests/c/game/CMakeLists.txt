cmake_minimum_required(VERSION 3.25)
project(sentry LANGUAGES C)

find_package(formic 0.1 REQUIRED)
add_executable(sentry sentry.c)
target_link_libraries(sentry PRIVATE formic::c)
