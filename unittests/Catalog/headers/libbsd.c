// libraries: bsd
// packages: libbsd-dev
// targets: x86_64-linux-gnu
// read: reallocarr malloc_conceal calloc_conceal
// read: backtrace_symbols __scandir30
#include <bsd/libutil.h>
#include <bsd/stdlib.h>
#include <bsd/vis.h>
#include <ifaddrs.h>
#include <malloc.h>
