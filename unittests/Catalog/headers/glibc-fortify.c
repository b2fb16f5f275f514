// libraries: libc posix glibc
// packages: libc6-dev
// targets: x86_64-linux-gnu

// The headers fortify only when they believe that the compiler optimizes.
#define __OPTIMIZE__ 1
#define _FORTIFY_SOURCE 2
#define _GNU_SOURCE
#include <stdio.h>
