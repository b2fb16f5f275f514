format: 1
family: pool
movable: true
functions:
  - {declare: "int get_into(void **out, size_t n)", kind: alloc, result: out, size: n, on-failure: returns-nonzero}
  - {declare: "{void *, size_t} get_span(size_t n)", kind: alloc, result: return.0, size: n}
  - {declare: "uintptr_t get_address(size_t n)", kind: alloc, result: return, size: n}
  - declare: int resize(void **block, size_t old, size_t n)
    kind: realloc
    releases: deref(block)
    result: block
    size: n
    on-failure: returns-nonzero
  - {declare: "void put_and_clear(void **block)", kind: free, releases: deref(block)}
  - {declare: "void put_address(uintptr_t block)", kind: free, releases: block}
