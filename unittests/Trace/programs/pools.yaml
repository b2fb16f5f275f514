format: 1
family: pool
functions:
  - declare: void *pool_get(struct pool *pool, size_t n)
    kind: alloc
    size: n
    pool: pool
  - {declare: void pool_put(void *p), kind: free}
  - {declare: void pool_reset(struct pool *pool), kind: free-all, pool: pool}
  - {declare: "void pool_rewind(struct pool *pool, size_t mark)", kind: free-some, pool: pool}
  - {declare: "void pool_cut(struct pool *pool, void *p)", kind: free-some, pool: pool, releases: p}
  - declare: void *arena_get(struct pool *pool, size_t n)
    kind: alloc
    family: arena
    size: n
    lifetime: arena
  - {declare: void *global_get(size_t n), kind: alloc, size: n, family: global}
  - {declare: void global_reset(void), kind: free-all, family: global}
  - {declare: void global_rewind(size_t mark), kind: free-some, family: global}
  - {declare: void *part_of(char *block), kind: alloc, size: 4, family: part}
