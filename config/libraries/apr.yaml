# The pools of the Apache Portable Runtime. Compiled against the headers of 1.7.2, except for
# apr_pcalloc: the library exports it, but the header shows its prototype only as documentation.
#
# Failure is unknown: a pool may have an abort function. apr_itoa and its relatives are not here
# because they return a pointer into the middle of their block.
format: 1
description: Apache Portable Runtime pools
family: apr_palloc
lifetime: arena
types: {apr_size_t: size_t, apr_status_t: int}
functions:
  # Movable, as memory/unix/apr_pools.c shows: a block has no header, and only a debugging build,
  # whose blocks are from malloc, looks for an address in a pool.
  - declare: void *apr_palloc(apr_pool_t *pool, apr_size_t size)
    kind: alloc
    pool: pool
    size: size
    contents: uninitialized
    movable: true
  - declare: void *apr_palloc_debug(apr_pool_t *pool, apr_size_t size, const char *location)
    kind: alloc
    pool: pool
    size: size
    contents: uninitialized
  - declare: void *apr_pcalloc(apr_pool_t *pool, apr_size_t size)
    kind: alloc
    pool: pool
    size: size
    contents: zeroed
  - declare: void *apr_pcalloc_debug(apr_pool_t *pool, apr_size_t size, const char *location)
    kind: alloc
    pool: pool
    size: size
    contents: zeroed

  - declare: void *apr_pmemdup(apr_pool_t *pool, const void *source, apr_size_t size)
    kind: alloc
    pool: pool
    size: size
    copies: source
  - declare: char *apr_pstrdup(apr_pool_t *pool, const char *s)
    kind: alloc
    pool: pool
    size: strlen(s) + 1
    copies: s
  - declare: char *apr_pstrndup(apr_pool_t *pool, const char *s, apr_size_t n)
    kind: alloc
    pool: pool
    size: strnlen(s, n) + 1
    copies: s
  - declare: char *apr_pstrmemdup(apr_pool_t *pool, const char *s, apr_size_t n)
    kind: alloc
    pool: pool
    size: n + 1
    copies: s
  - declare: char *apr_pstrcat(apr_pool_t *pool, ...)
    kind: alloc
    pool: pool
  - declare: >-
      char *apr_pstrcatv(apr_pool_t *pool, const struct iovec *parts, apr_size_t count,
      apr_size_t *length)
    kind: alloc
    pool: pool
  - declare: char *apr_psprintf(apr_pool_t *pool, const char *format, ...)
    kind: alloc
    pool: pool
  - declare: char *apr_pvsprintf(apr_pool_t *pool, const char *format, any arguments)
    kind: alloc
    pool: pool

  # A pool is released with the other blocks of its parent. An unmanaged one has no parent.
  - declare: >-
      apr_status_t apr_pool_create_ex(apr_pool_t **out, apr_pool_t *parent, any on_abort,
      apr_allocator_t *allocator)
    kind: alloc
    pool: parent
    result: out
  - declare: >-
      apr_status_t apr_pool_create_ex_debug(apr_pool_t **out, apr_pool_t *parent, any on_abort,
      apr_allocator_t *allocator, const char *location)
    kind: alloc
    pool: parent
    result: out
  - declare: >-
      apr_status_t apr_pool_create_unmanaged_ex(apr_pool_t **out, any on_abort,
      apr_allocator_t *allocator)
    symbols: [apr_pool_create_unmanaged_ex, apr_pool_create_core_ex]
    kind: alloc
    result: out
    lifetime: unknown
  - declare: >-
      apr_status_t apr_pool_create_unmanaged_ex_debug(apr_pool_t **out, any on_abort,
      apr_allocator_t *allocator, const char *location)
    symbols: [apr_pool_create_unmanaged_ex_debug, apr_pool_create_core_ex_debug]
    kind: alloc
    result: out
    lifetime: unknown
  - declare: void apr_pool_clear(apr_pool_t *pool)
    symbols: [apr_pool_clear, apr_pool_destroy]
    kind: free-all
    pool: pool
  - declare: void apr_pool_clear_debug(apr_pool_t *pool, const char *location)
    symbols: [apr_pool_clear_debug, apr_pool_destroy_debug]
    kind: free-all
    pool: pool
