format: 1
family: pool
movable: true
functions:
  - {declare: "void *get(size_t n)", kind: alloc, size: n}
  - {declare: "void put(void *p)", kind: free}
