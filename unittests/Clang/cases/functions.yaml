format: 1
family: pool
on-failure: returns-null
functions:
  - {declare: void *get(size_t n), kind: alloc, size: n, contents: uninitialized}
  - {declare: void *get_zeroed(size_t n), kind: alloc, contents: zeroed}
  - {declare: void *get_or_die(size_t n), kind: alloc, on-failure: does-not-return}
  - {declare: void put(void *p), kind: free}
  - {declare: "void put_in(struct pool *from, void *p)", kind: free, releases: p}
  - {declare: void *carve(size_t n), kind: alloc, local: true}
  - {declare: void uncarve(void *p), kind: free, local: true}
  - {declare: void *renamed_get(size_t n), kind: alloc}
  - {symbol-patterns: typed_get_*, declare: void *f(void), kind: alloc}
  - {declare: "void *grow(void *p, size_t n)", kind: realloc}
  - {declare: "void *grow_or_die(void *p, size_t n)", kind: realloc, on-failure: does-not-return}
  - {declare: "void *grow(void *p, size_t n)", kind: free, only-if: n == 0, on-failure: unknown}
  - {symbols: xmalloc, like: malloc, family: malloc}
  - {symbols: xrealloc, like: realloc, family: malloc}
  - {declare: void *left(size_t n), kind: alloc, family: left}
  - {declare: void *right(size_t n), kind: alloc, family: right}
  - {declare: void put_either(void *p), kind: free, family: [left, right]}
  - {declare: void *old_style(void), symbols: [old_style, old_style_elsewhere], kind: alloc}
