// copy_and_free always frees its argument, through a constant callback. untag frees its argument with the tag bits masked off.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
static char *copy_with(char *s, void (*done)(void *)) { char *r = strdup(s); done(s); return r; }
char *copy_and_free(char *s) { return copy_with(s, free); }
void *untag(void *tagged, size_t n) { void *old = (void *)((uintptr_t)tagged & ~(uintptr_t)7); void *r = malloc(n); if (r) memcpy(r, old, n); free(old); return r; }
// expect: recognized|unknown-name kind=realloc releases=arg0
char *use_copy(char *s) { return copy_and_free(s); }
// expect: recognized|unknown-name kind=realloc releases=arg0
void *use_untag(void *p) { return untag(p, 8); }
