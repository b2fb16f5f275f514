// A wrapper is proved through a body in another file of the program.
// with: two_files.other.c
#include <stddef.h>

void *get(size_t n);
void *get_words(size_t count) { return get(count * 8); }

// expect: recognized kind=alloc size=24 family=malloc
void *use_words(void) { return get_words(3); }
