// libraries: jemalloc
// packages: libjemalloc-dev libc6-dev-i386
// targets: x86_64-linux-gnu i686-linux-gnu
#define JEMALLOC_NO_RENAME
#include <jemalloc/jemalloc.h>
