// with: aliases.other.c
// An alias shares the entry of its body, unless the linker may replace it or it has another prototype.
#include <stddef.h>
void *get(size_t), *get_again(size_t), *get_weak(size_t);
void put(void *), put_two(void *, void *);

// expect: recognized kind=alloc family=malloc size=8
void *use_get(void) { return get(8); }
// expect: recognized kind=alloc family=malloc size=8
void *use_again(void) { return get_again(8); }
// expect: recognized kind=free family=malloc
void use_put(void *p) { put(p); }
// expect: unknown-name
void *use_weak(void) { return get_weak(8); }
// expect: unknown-name
void use_two(void *p) { put_two(p, p); }
