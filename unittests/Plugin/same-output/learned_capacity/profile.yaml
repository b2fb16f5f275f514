format: 1
family: pool
on-failure: does-not-return
functions:
  - {declare: void *get(size_t n), kind: alloc, size: n}
  - {declare: "void *get_and_tell(size_t n, size_t *room)", kind: alloc, size: n}
  - {declare: "void *resize(void *p, size_t n)", kind: realloc, size: n}
  - {declare: void put(void *p), kind: free}
