// libraries: objc
// packages: gobjc
// targets: x86_64-linux-gnu
// flags: -idirafter $(gcc -print-file-name=include)
// read: objc_alloc objc_allocWithZone objc_release
#include <objc/runtime.h>
