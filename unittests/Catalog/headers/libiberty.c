// libraries: libiberty
// packages: libiberty-dev libc6-dev-i386
// targets: x86_64-linux-gnu i686-linux-gnu
#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>
#include <libiberty/objalloc.h>
