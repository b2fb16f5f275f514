format: 1
family: pool
functions:
  - {declare: "void *get(void *self, size_t n)", symbols: [_ZN2ns4Pool3getEm, _ZN2ns4Base4takeEm], kind: alloc, size: n}
  - {declare: "void put(void *self, void *p)", symbols: _ZN2ns4Pool3putEPv, kind: free, releases: p}
  - {declare: void *get(size_t n), symbols: [_ZN2ns4Pool6sharedEm, _ZN2ns4makeIiEEPT_m], kind: alloc}
  - {declare: void destroy(void *self), symbols: _ZNK2ns4Node7destroyEv, kind: free}
  - {declare: "void *(*get)(void *self, size_t n)", symbols: ns::Base->vtable+8, kind: alloc}
  - {declare: void *fresh(), symbols: _ZN2ns5freshEv, kind: alloc, family: _Znwm}
