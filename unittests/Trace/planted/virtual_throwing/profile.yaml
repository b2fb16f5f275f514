format: 1
family: Pool
movable: true
functions:
  - {declare: "void *get(struct Pool *self, size_t n)", symbols: _ZN4Pool3getEm, kind: alloc, pool: self, size: n}
  - {declare: "void put(struct Pool *self, void *p)", symbols: _ZN4Pool3putEPv, kind: free, pool: self, releases: p}
