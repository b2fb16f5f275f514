// These release an argument through a hook.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
void *(*my_malloc)(size_t) = malloc;
void (*my_free)(void *) = free;
void *move(void *old, size_t n) { void *p = malloc(n); if (!p) return 0; memcpy(p, old, n); my_free(old); return p; }
void *hook_move(void *old, size_t n) { void *p = my_malloc(n); if (!p) return 0; memcpy(p, old, n); my_free(old); return p; }
// expect [--assume]: recognized|assumed|unknown-name kind=realloc releases=arg0
void *use_move(void *p) { return move(p, 32); }
