// libraries: libc posix glibc
// packages: libc6-dev-ppc64el-cross
// targets: powerpc64le-linux-gnu
// flags: -nostdlibinc -isystem /usr/powerpc64le-linux-gnu/include
// flags: -mabi=ieeelongdouble
#define _GNU_SOURCE
#include <stdio.h>
