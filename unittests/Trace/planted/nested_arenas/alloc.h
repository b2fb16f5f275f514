#pragma once
#include <stddef.h>
struct arena { char *start, *at; size_t size; };
void arena_open(struct arena *a, void *buffer, size_t size);
void *arena_get(struct arena *a, size_t n);
void arena_rewind(struct arena *a, void *mark);
void arena_reset(struct arena *a);
