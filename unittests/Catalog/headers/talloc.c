// libraries: talloc
// packages: libtalloc-dev libc6-dev-i386
// targets: x86_64-linux-gnu i686-linux-gnu
#include <talloc.h>
