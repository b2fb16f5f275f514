#include <malloc.h>
#include <stdlib.h>

size_t room;

void *xmalloc(size_t n) { void *p = malloc(n); if (!p) abort(); return p; }
char *end_of(char *p) { return p + malloc_usable_size(p); }
void note_room(char *p) { room = malloc_usable_size(p); }
