# Cygwin is a POSIX system with a C library of its own, and its long is as wide as a pointer.
format: 1
description: Cygwin
when: {os: windows, env: cygnus}
use: [libc, posix, bsd, cxx-itanium]
disable: [recallocarray, freezero, reallocarr, malloc_conceal, calloc_conceal, stravis, fparseln]
