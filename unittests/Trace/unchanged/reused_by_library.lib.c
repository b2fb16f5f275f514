#include <stdlib.h>
void *lib_make(size_t n) { return malloc(n); }
void lib_free(void *p) { free(p); }
