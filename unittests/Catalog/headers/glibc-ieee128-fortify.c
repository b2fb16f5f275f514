// libraries: libc posix glibc
// packages: libc6-dev-ppc64el-cross
// targets: powerpc64le-linux-gnu
// flags: -nostdlibinc -isystem /usr/powerpc64le-linux-gnu/include
// flags: -mabi=ieeelongdouble

// The headers fortify only when they believe that the compiler optimizes.
#define __OPTIMIZE__ 1
#define _FORTIFY_SOURCE 2
#define _GNU_SOURCE
#include <stdio.h>
