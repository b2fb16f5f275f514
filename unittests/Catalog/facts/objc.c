// libraries: objc
// packages: gcc libobjc-12-dev
// flags: -idirafter $(gcc -print-file-name=include) -l:libobjc.so.4
#include "probe.h"
#include <objc/runtime.h>

int main(void) {
  PROBE(p = objc_malloc(200), objc_free(p));
  PROBE(p = objc_atomic_malloc(200), objc_free(p));
  PROBE(p = objc_calloc(3, 200), objc_free(p));
  PROBE(p = objc_realloc(objc_malloc(8), 200), objc_free(p));
  return 0;
}
