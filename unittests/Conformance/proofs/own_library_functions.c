// The program's own version of a library function does what its body says.
// flags: -fno-builtin-strdup -fno-builtin-puts
#include <stddef.h>

void *malloc(size_t), *calloc(size_t, size_t);
void *kept;

char *strdup(const char *s) { char *p = malloc(64); return p ? p + 16 : NULL; }
char *copy(const char *s) { return strdup(s); }
size_t malloc_usable_size(void *p) { kept = p; return 0; }
void *measured(size_t n) { void *p = calloc(1, n); malloc_usable_size(p); return p; }

// expect: recognized family=malloc+16
char *use_copy(const char *s) { return copy(s); }
// expect: unknown-name
void *use_measured(void) { return measured(8); }
