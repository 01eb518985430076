find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(formic_runtime_deps REQUIRED IMPORTED_TARGET GLOBAL libhwy fmt libutf8proc libxxhash)
pkg_check_modules(formic_format_deps REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
