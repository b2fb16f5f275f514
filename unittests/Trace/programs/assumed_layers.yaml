format: 1
functions:
  - {declare: void *front_get(size_t n), kind: alloc, family: front, lifetime: unknown, assumed: A pool.}
  - {declare: void front_put(void *p), kind: free, family: front, lifetime: unknown, assumed: A pool.}
  - {declare: void *listed_get(size_t n), kind: alloc, family: listed, assumed: A free list.}
  - {declare: void *reviewed_get(size_t n), kind: alloc, family: reviewed}
  - {declare: void *arena_get(size_t n), kind: alloc, family: arena, min-size: n, lifetime: arena, assumed: A pool.}
  - {declare: void *arena_aligned(size_t n), kind: alloc, family: arena, lifetime: arena, assumed: A pool.}
