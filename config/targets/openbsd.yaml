# Checked against a stdlib.h of OpenBSD that follows POSIX.1-2024.
format: 1
description: OpenBSD
when: {os: openbsd}
use: [libc, posix, bsd, cxx-itanium]
disable: [reallocf, reallocarr, memalign]
