format: 1
family: pool
functions:
  - declare: void *pool_calloc(struct pool *pool, size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void pool_free(struct pool *pool, void *block)
    kind: free
    releases: block
