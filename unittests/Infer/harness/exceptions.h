// What a wrapper in C++ can reach besides world.h, also out of inference's
// sight.

#ifndef EXCEPTIONS_H
#define EXCEPTIONS_H

#include <new>
#include <stdlib.h>
#include <string.h>

extern "C" {
#include "world.h"
}

struct Error {};

[[noreturn]] void throw_error();

// Each call of a wrapper is tried with this throwing an Error, and without.
void may_throw();

#endif
