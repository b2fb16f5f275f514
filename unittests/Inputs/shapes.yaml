# The allocators of shapes.c.
format: 1
family: shape
functions:
  - declare: uintptr_t as_integer(int count, uint8_t log2_unit)
    kind: alloc
    size: count << log2_unit
    on-failure: returns-null
  - declare: void drop_integer(uintptr_t address)
    kind: free
    releases: address
  - declare: bool through_slot(void **slot, size_t size)
    kind: alloc
    result: slot
    size: size
    on-failure: returns-zero
  - declare: void drop_slot(void **slot)
    kind: free
    releases: deref(slot)
  - declare: "{size_t, void *} as_field(size_t size)"
    kind: alloc
    result: return.1
    size: size
  - declare: void *marked(size_t size, long error)
    kind: alloc
    size: size
    on-failure: returns-error-pointer
  - declare: char *copy(const char *text)
    kind: alloc
    size: strlen(text) + 1
  - declare: void *from_pool(int pool)
    kind: alloc
    pool: pool
  - declare: void reset(int pool)
    kind: free-all
    pool: pool
  - declare: void *collected(size_t size)
    kind: alloc
    lifetime: collected
