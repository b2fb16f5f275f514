// libraries: apr
// packages: libapr1-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags apr-1)
// read: apr_pcalloc
#include <apr_pools.h>
#include <apr_strings.h>
