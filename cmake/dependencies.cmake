# The pkg-config modules that each library links. The installed package and formic.pc name the same ones.
set(formic_runtime_modules libhwy fmt libutf8proc libxxhash libzstd)
set(formic_format_modules yaml-0.1 pugixml)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(formic_runtime_deps REQUIRED IMPORTED_TARGET GLOBAL ${formic_runtime_modules})
pkg_check_modules(formic_format_deps REQUIRED IMPORTED_TARGET GLOBAL ${formic_format_modules})
