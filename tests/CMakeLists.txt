find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(formats)
add_subdirectory(language)
add_subdirectory(runtime)
add_subdirectory(property)
add_subdirectory(tools)
add_subdirectory(package)
