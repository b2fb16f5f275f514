# The extensions that could not be found in DragonFly's stdlib.h are off.
format: 1
description: DragonFly BSD
when: {os: dragonfly}
use: [libc, posix, bsd, cxx-itanium]
disable: [recallocarray, freezero, reallocarr, malloc_conceal, calloc_conceal, memalign]
