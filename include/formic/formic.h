// Formic's C API, for C99, C++ and foreign-function interfaces. Link formic::c, or formic-c with pkg-config.
//
// A function is named after the C++ class and member that it calls, whose header says more. It writes its
// results through its last parameters, and only if it succeeds. Text is UTF-8 and ends with a zero. No
// pointer may be null unless its comment says so or its count is 0, and none is kept but a `user`.
//
// Call a world, and what belongs to it, from one thread at a time. No longjmp may leave a callback. A C++
// exception that leaves a host function faults the agents of its batch.
//
// A struct that begins with `size` can gain fields. Zero it, and set `size` to its `sizeof`; a size of 0
// stands for the struct as it first came out. A field that is zero, or lies beyond `size`, has its default.
// A null pointer to options gives all the defaults.
#ifndef FORMIC_FORMIC_H
#define FORMIC_FORMIC_H

// They lie beside this file, so a tool that reads it needs no include path.
#include "c_host_functions.h"
#include "c_programs.h"
#include "c_saving.h"
#include "c_values.h"
#include "c_worlds.h"

#endif
