// A block that can reach malloc_usable_size has no exact size, whichever function asks.
#include <malloc.h>
#include <stdlib.h>

void *asked(size_t n) { return malloc(n); }
void *asked_outside(size_t n) { return asked(n); }
void *never_asked(size_t n) { return malloc(n); }
size_t room;
static void note(void *p) { room = malloc_usable_size(p); }

// expect: recognized size=null min-size=24
void *use_asked(void) { return asked(24); }
// expect: recognized size=null min-size=24
void use_outside(void) { note(asked_outside(24)); }
// expect: recognized size=24
void *use_other(void) { return never_asked(24); }
