format: 1
family: arena
lifetime: arena
movable: true
functions:
  - {declare: "void *arena_get(struct arena *a, size_t n)", kind: alloc, pool: a, size: n}
  - {declare: "void arena_rewind(struct arena *a, void *mark)", kind: free-some, pool: a}
  - {declare: "void arena_reset(struct arena *a)", kind: free-all, pool: a}
