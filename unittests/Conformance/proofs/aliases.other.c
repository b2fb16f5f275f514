#include <stdlib.h>
static void *get_body(size_t n) { return malloc(n); }
void put_body(void *p) { free(p); }
void *get(size_t) __attribute__((alias("get_body")));
void *get_again(size_t) __attribute__((alias("get")));
void *get_weak(size_t) __attribute__((weak, alias("get_body")));
void put(void *) __attribute__((alias("put_body")));
void put_two(void *, void *) __attribute__((alias("put_body")));
