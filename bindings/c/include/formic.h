// The C API under its short name.
#include "formic/formic.h"
