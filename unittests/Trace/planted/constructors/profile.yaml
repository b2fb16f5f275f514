format: 1
family: pool
movable: true
functions:
  - {declare: "void *get(size_t n)", kind: alloc, size: n}
  - {declare: "void put(void *p)", kind: free}
  - {declare: "void *get_tagged(size_t n, size_t tag)", kind: alloc, size: n}
  - {declare: "size_t put_tagged(void *p)", kind: free}
  - {declare: "void **get_own_address(void)", kind: alloc, size: 8}
  - {declare: "struct ring *ring_new(void)", kind: alloc, size: 16}
  - {declare: "void ring_delete(struct ring *r)", kind: free}
