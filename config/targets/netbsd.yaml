# Checked against the NetBSD headers that Zig 0.15.2 ships.
format: 1
description: NetBSD
when: {os: netbsd}
use: [libc, posix, bsd, cxx-itanium]
disable: [reallocf, recallocarray, freezero, malloc_conceal, calloc_conceal, memalign]
