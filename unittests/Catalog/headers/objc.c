// libraries: objc
// packages: gcc libobjc-12-dev
// targets: x86_64-linux-gnu
// flags: -idirafter $(gcc -print-file-name=include)
// read: objc_release
#include <objc/runtime.h>
