format: 1
family: pool
functions:
  - {declare: void *get(size_t n), kind: alloc}
  - {declare: void put(void *p), kind: free}
  - {declare: void *wrap(const void *kept), kind: alloc, touches: [kept]}
  - {declare: void *describe(const void *read), kind: alloc, touches: []}
  - {declare: void *finish(struct builder *b), kind: alloc, touches: []}
  - {declare: "void *format(int n, ...)", kind: alloc, touches: []}
  - {declare: "void *get_sized(size_t *actual)", kind: alloc}
  - {declare: "void *get_checked(struct status *s)", kind: alloc, touches: [s]}
  - {declare: int get_into(void **out), kind: alloc, result: out}
  - {declare: void put_and_clear(void **p), kind: free, releases: deref(p)}
  - {declare: void unref(const void *p), kind: free, lifetime: counted}
  - {declare: int try_put(void *p), kind: free, on-failure: returns-nonzero}
  - {declare: "void put_if(const void *p, int flag)", kind: free, only-if: flag}
  - {declare: void *collected(size_t n), kind: alloc, lifetime: collected}
  - {declare: void *map(size_t n), kind: alloc, on-failure: returns-minus-one}
  - {declare: void *other_prototype(size_t n), kind: alloc}
  - {declare: void *not_local(size_t n), kind: alloc}
  - {declare: "void *by_value(long a, long b)", kind: alloc}
  - {declare: void *in_zone(void *zone), kind: alloc, family: zone, pool: zone}
  - {declare: void zone_reset(void *zone), kind: free-all, family: zone, pool: zone}
