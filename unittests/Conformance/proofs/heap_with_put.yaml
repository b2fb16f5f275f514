format: 1
family: heap
functions:
  - {declare: "void *heap_get(struct heap *heap, size_t n)", kind: alloc, size: n, pool: heap, on-failure: returns-null}
  - {declare: "void heap_put(struct heap *heap, void *block)", kind: free, releases: block, pool: heap}
  - {declare: "void heap_clear(struct heap *heap)", kind: free-all, pool: heap}
