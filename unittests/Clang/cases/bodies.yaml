format: 1
family: heap
functions:
  - {declare: "void *get(void *self, size_t n)", symbols: _ZN4Heap3getEm, kind: alloc}
  - {declare: "void put(void *self, void *p)", symbols: _ZN4Heap3putEPv, kind: free, releases: p}
  - {declare: void *get(size_t n), symbols: _ZN4NodenwEm, kind: alloc}
  - {declare: void *make(), symbols: _Z4makev, kind: alloc}
  - {declare: void drop(void *p), symbols: [_ZN4NodedlEPv, _Z4dropP4Node], kind: free}
