#include <stdlib.h>

void *get(size_t n) { return malloc(n); }
