# Checked against the FreeBSD headers that Zig 0.15.2 ships.
format: 1
description: FreeBSD
when: {os: freebsd}
use: [libc, posix, bsd, cxx-itanium]
disable: [recallocarray, freezero, reallocarr, malloc_conceal, calloc_conceal]
