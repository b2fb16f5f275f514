format: 1
on-failure: does-not-return
removable: true
functions:
  - {declare: "void *arena_get(const struct limits *l, size_t n)", kind: alloc, family: arena, size: n}
  - {declare: void arena_put(void *p), kind: free, family: arena}
  - {declare: void *slot_get(size_t n), kind: alloc, family: slot, size: n, contents: uninitialized}
  - {declare: void slot_put(void *p), kind: free, family: slot}
  - {declare: "void *kept_get(const struct limits *l, size_t n)", kind: alloc, family: kept, size: n, removable: false}
  - {declare: void kept_put(void *p), kind: free, family: kept, removable: false}
